package config

// Excerpt returns the text of a file that gives one connector the same settings, and names no other.
func (f *File) Excerpt(connector string) ([]byte, error) {
	name := f.storedName(connector)
	only := File{declared: f.declared, general: f.general, connectors: map[string]layer{name: f.connectors[name]}}
	return only.encode()
}
