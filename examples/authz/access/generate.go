// Package access decides who may do what, from groups, folders, roles, grants and denials.
package access

//go:generate go run github.com/joingen/joingen/cmd/joingen generate access.egg
