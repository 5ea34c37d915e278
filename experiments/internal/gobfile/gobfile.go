// Package gobfile stores the values that steps hand to each other.
package gobfile

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
)

// Write stores a value as the file of that name in dir.
func Write[T any](dir, name string, value T) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), encoded.Bytes(), 0o666)
}

// Read returns the value that Write stored.
func Read[T any](dir, name string) (T, error) {
	var value T
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return value, err
	}
	defer file.Close()
	err = gob.NewDecoder(file).Decode(&value)
	return value, err
}
