// Package mutations measures the SuiteQL checker on wrong queries that nobody chose. It changes right
// queries mechanically, keeps the changes that move a figure, and counts those that nsx shows.
package mutations
