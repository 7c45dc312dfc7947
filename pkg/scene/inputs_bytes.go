package scene

import "github.com/lsd/lsd/internal/formats/table"

// ParseInputs reads an inputs table from the bytes of a file with the given base name.
func ParseInputs(name string, content []byte) (*Inputs, error) {
	t, err := table.OpenLenient(funcFS(func(string) ([]byte, error) { return content, nil }), name)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return readInputs(t, name)
}
