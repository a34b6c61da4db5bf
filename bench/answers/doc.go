// Package answers asks the sample company a controller's month-end questions,
// rightly and wrongly, with and without nsx, and counts the wrong answers that
// nothing points out:
//
//	go test ./bench/answers -v
//
// The questions are in the files named for their topics.
package answers
