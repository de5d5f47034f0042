// Package vendors tests package modelapi against the model vendors' own SDKs, and
// package oauth against a mock issuer.
// It is a module of its own, which keeps them out of users' builds.
//
//	npm install && go test ./...
//
// No test calls a vendor's API.
package vendors
