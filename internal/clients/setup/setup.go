package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"nsx/internal/clients"
	"nsx/internal/config"
)

// Place is one settings file of a client, with the folder of its skills.
type Place struct {
	records Records
	file    *file
	record  record
}

// Open reads a client's settings. Of the paths, those that are empty are the client's usual ones.
func (r Records) Open(client clients.Client, chosen clients.Paths) (*Place, error) {
	usual, err := client.Paths()
	if err != nil && chosen.File == "" {
		return nil, err
	}
	p := &Place{records: r}
	if p.file, err = readFile(client, cmp.Or(chosen.File, usual.File)); err != nil {
		return nil, err
	}
	if p.record, err = readRecord(r.path(p.file.path)); err != nil {
		return nil, err
	}
	p.record.Client, p.record.File = client.Name, p.file.path
	p.record.Skills = cmp.Or(chosen.Skills, p.record.Skills, usual.Skills)
	return p, nil
}

// Report says what a change did.
type Report struct {
	Client  string   `json:"client"`
	File    string   `json:"file"`
	Entries []Change `json:"entries"`
	// Skills is the folder that they were put in or taken from, if any.
	Skills string   `json:"skills"`
	Notes  []string `json:"notes"`
}

// Change is what became of one entry.
type Change struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
}

// Outcome is a word for a [Change].
type Outcome string

// The outcomes of installing, and of uninstalling.
const (
	Added     Outcome = "added"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Replaced  Outcome = "replaced"
	Removed   Outcome = "removed"
	Restored  Outcome = "restored"
)

// Launches returns the gateways that the file has, as another copy of nsx would start them.
func (p *Place) Launches(command string, env map[string]string) []Launch {
	var launches []Launch
	for _, gateway := range p.file.gateways() {
		args := gateway.args()
		// The sample company is served by nsx too.
		if at := slices.Index(args, gateway.command()); at >= 0 {
			args[at] = command
		}
		launches = append(launches, Launch{Name: gateway.name, Command: command, Args: args, Env: env})
	}
	return launches
}

// Install gives the client these gateways and the skills. Unless told to replace it, an entry that is not nsx's is an error.
func (p *Place) Install(launches []Launch, replace bool) (Report, error) {
	f := p.file
	report := Report{Client: f.client.Name, File: f.path, Skills: p.record.Skills}
	isFirst := len(f.gateways()) == 0
	if isFirst {
		p.record.MadeFile, p.record.MadeSection, p.record.Replaced = !f.exists, !f.hasSection(), nil
	}
	for _, launch := range launches {
		change, err := p.put(launch, replace)
		if err != nil {
			return report, err
		}
		report.Entries = append(report.Entries, change)
	}
	if isFirst {
		undone := *f
		if _, err := p.takeOut(&undone, undone.gateways()); err != nil {
			return report, err
		}
		p.record.Spacing = patchBetween(undone.text, f.saved)
	}
	// The record comes first, so that a replaced entry is never lost.
	if err := p.records.save(p.record); err != nil {
		return report, err
	}
	if err := f.save(); err != nil {
		return report, err
	}
	for _, gateway := range f.gateways() {
		if gateway.isOff() {
			report.Notes = append(report.Notes, fmt.Sprintf("The entry %q is turned off. Turn it on in %s.", gateway.name, f.client.Title))
		}
		if gateway.servesSample() && slices.ContainsFunc(f.gateways(), func(other server) bool { return !other.servesSample() }) {
			report.Notes = append(report.Notes, fmt.Sprintf("The entry %q is the sample company, which an agent could take for your books. Remove it with `nsx uninstall --client %[2]s --name %[1]q`.", gateway.name, f.client.Name))
		}
		for _, name := range bypasses(f.servers, gateway) {
			report.Notes = append(report.Notes, fmt.Sprintf("The entry %q reaches the same server directly, and its calls are not guarded. Remove it.", name))
		}
	}
	if p.record.Skills == "" {
		report.Notes = append(report.Notes, fmt.Sprintf("No skills were installed: nsx knows no folder that %s reads them from. The tools work without them. If it has one, give it as --skills-dir.", f.client.Title))
		return report, nil
	}
	taken, err := writeSkills(p.record.Skills)
	for _, folder := range taken {
		report.Notes = append(report.Notes, fmt.Sprintf("%s is not nsx's, so that skill was left as it is.", folder))
	}
	if err != nil {
		return report, fmt.Errorf("the gateway is set up, but not the skills: %w; mend that and run this command again", err)
	}
	return report, nil
}

func (p *Place) put(launch Launch, replace bool) (Change, error) {
	f, name := p.file, launch.key(p.file.client)
	earlier, exists := f.find(name)
	switch {
	case !exists:
		delete(p.record.Replaced, name)
		return Change{name, Added}, f.apply(name, func(text string) (string, error) { return f.format.add(text, name, launch.entry(f.client, nil)) })
	case earlier.isGateway():
		return p.update(earlier, launch)
	case !replace:
		return Change{}, fmt.Errorf("%s already has an entry %q that is not nsx's; add --replace to put the gateway in its place, or choose another --name", f.path, name)
	}
	return Change{name, Replaced}, f.apply(name, func(text string) (string, error) {
		entry, err := f.format.render(text, name, launch.entry(f.client, nil))
		if err != nil {
			return "", err
		}
		if p.record.Replaced == nil {
			p.record.Replaced = map[string]string{}
		}
		text, p.record.Replaced[name], err = f.format.swap(text, name, entry)
		return text, err
	})
}

// update touches only the members that differ.
func (p *Place) update(earlier server, launch Launch) (Change, error) {
	f, change := p.file, Change{earlier.name, Unchanged}
	for _, member := range launch.entry(f.client, earlier.entry) {
		if sameValue(member.Value, earlier.entry.Get(member.Name)) {
			continue
		}
		change.Outcome = Updated
		err := f.apply(earlier.name, func(text string) (string, error) { return f.format.set(text, earlier.name, member.Name, member.Value) })
		if err != nil {
			return change, err
		}
	}
	return change, nil
}

func (p *Place) takeOut(f *file, gateways []server) ([]Change, error) {
	var changes []Change
	for _, gateway := range gateways {
		change := Change{gateway.name, Removed}
		edit := func(text string) (string, error) { return f.format.remove(text, gateway.name, p.record.MadeSection) }
		if former, ok := p.record.Replaced[gateway.name]; ok {
			change.Outcome = Restored
			edit = func(text string) (changed string, err error) {
				changed, _, err = f.format.swap(text, gateway.name, former)
				return changed, err
			}
		}
		if err := f.apply(gateway.name, edit); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// Uninstall takes out one gateway, or all if name is empty, and with the last of them the skills.
// An entry that a gateway replaced comes back, if confirm agrees.
func (p *Place) Uninstall(name string, confirm func(change string) error) (Report, error) {
	f := p.file
	report := Report{Client: f.client.Name, File: f.path}
	gateways := slices.DeleteFunc(f.gateways(), func(gateway server) bool {
		return name != "" && !config.SameConnector(gateway.name, Launch{Name: name}.key(f.client))
	})
	var err error
	if report.Entries, err = p.takeOut(f, gateways); err != nil {
		return report, err
	}
	for _, change := range report.Entries {
		if change.Outcome != Restored {
			continue
		}
		if err := confirm(fmt.Sprintf("giving %s back its unguarded entry %q", f.client.Title, change.Name)); err != nil {
			return report, err
		}
		delete(p.record.Replaced, change.Name)
	}
	if len(f.gateways()) > 0 {
		if err := f.save(); err != nil {
			return report, err
		}
		return report, p.records.save(p.record)
	}
	if err := p.restoreFile(); err != nil {
		return report, err
	}
	if err := os.Remove(p.records.path(f.path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return report, err
	}
	return report, p.removeUnusedSkills(&report)
}

func (p *Place) restoreFile() error {
	f := p.file
	f.text = p.record.Spacing.apply(f.text)
	if !p.record.MadeFile || !f.exists || f.text != "" {
		return f.save()
	}
	err := os.Remove(linkTarget(f.path))
	removeIfEmpty(filepath.Dir(f.path))
	return err
}

func (p *Place) removeUnusedSkills(report *Report) error {
	client, inUse := p.file.client, p.record.Skills == ""
	for _, other := range p.records.of(client.Name) {
		report.Notes = append(report.Notes, fmt.Sprintf("nsx is also set up in %s. To take it out there, add --file with that path.", other.File))
	}
	for _, each := range clients.All() {
		inUse = inUse || slices.ContainsFunc(p.records.of(each.Name), func(other record) bool { return other.Skills == p.record.Skills })
	}
	if inUse {
		return nil
	}
	removed, err := removeSkills(p.record.Skills)
	if removed {
		report.Skills = p.record.Skills
	}
	if p.record.MadeFile {
		removeIfEmpty(filepath.Dir(p.file.path))
	}
	return err
}

// removeIfEmpty leaves a link to a folder alone.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir) // fails if anything is in it
	}
}
