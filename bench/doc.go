// Package bench measures nsx as whole processes, each beside a baseline in the
// same run, so that the ratios hold on any machine:
//
//	go test ./bench -run '^$' -bench . -benchtime 40x
package bench
