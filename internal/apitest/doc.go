// Package apitest tests the generated API, and the engine's promises, through
// the committed packages in its folders.
package apitest
