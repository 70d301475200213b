package vault

import (
	"context"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/secrets/internal/dotenv"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
	"github.com/dshplugins/dsh-plugins/secrets/internal/registry"
)

// A Variable is a name in a dotenv file.
type Variable struct {
	Name    string `json:"name"`
	Managed bool   `json:"managed"`
	Empty   bool   `json:"empty"`
}

// Variables lists the names in the file at path, which comes from [Vault.Locate].
// A missing file has none.
func (v *Vault) Variables(path string) ([]Variable, error) {
	view, err := v.View()
	if err != nil {
		return nil, err
	}
	f, err := readOrEmpty(path)
	if err != nil {
		return nil, err
	}
	variables, managed := []Variable{}, view.NamesIn(path)
	for _, a := range f.Current() {
		if isManaged := slices.Contains(managed, a.Name); isManaged || !strayText(a) {
			variables = append(variables, Variable{a.Name, isManaged, a.Value == ""})
		}
	}
	return variables, nil
}

// strayText reports whether a is rather a loose line of base64, whose padding makes
// it look like an assignment. Its name would be part of a value.
func strayText(a dotenv.Assignment) bool {
	return a.Value == "=" ||
		a.Value == "" && len(a.Name)%4 == 3 && a.Name != strings.ToUpper(a.Name) && a.Name != strings.ToLower(a.Name)
}

// SetPlain sets an unmanaged variable in the guarded file at path.
func (v *Vault) SetPlain(ctx context.Context, path, name, value string) (change dotenv.Change, err error) {
	if err := CheckPlain(name, value); err != nil {
		return change, err
	}
	err = v.editPlain(ctx, path, name, func(f *dotenv.File) (err error) {
		change, err = f.Set(name, value)
		return err
	})
	return change, err
}

// CheckPlain returns the error that [Vault.SetPlain] gives for the name or the value.
func CheckPlain(name, value string) error {
	if err := CheckNames([]string{name}); err != nil {
		return err
	}
	// Quotes are no protection: dotenv-expand expands inside single ones too.
	for _, after := range strings.Split(value, "$")[1:] {
		if after != "" && (after[0] == '{' || after[0] == '(' || dotenv.ValidName(after[:1])) {
			return refuse(ErrInvalidValue, "the value of %s has a $ reference, which some readers would expand to a secret; give a literal value", name)
		}
	}
	if strings.Contains(value, "\n") {
		return refuse(ErrInvalidValue, "the value of %s has a line break, after which some readers see another variable; give one line", name)
	}
	if strings.Contains(value, redact.PlaceholderPrefix) {
		return refuse(ErrInvalidValue, "the value of %s holds a placeholder, not the secret it stands for; ask the person for it as a secret", name)
	}
	return CheckValue(name, value)
}

// RemovePlain removes an unmanaged variable from the guarded file at path.
func (v *Vault) RemovePlain(ctx context.Context, path, name string) (found bool, err error) {
	if err := checkSpelling(name); err != nil {
		return false, err
	}
	err = v.editPlain(ctx, path, name, remove(name, &found))
	return found, err
}

func (v *Vault) editPlain(ctx context.Context, path, name string, edit func(*dotenv.File) error) error {
	return v.change(ctx, func(*registry.Locked) error {
		view, err := v.View()
		if err != nil {
			return err
		}
		managed := view.NamesIn(path)
		if len(managed) == 0 {
			return refuse(ErrNotManaged, "%s holds no managed secret; edit it like any other file", path)
		}
		// Windows ignores the case of names.
		if slices.ContainsFunc(managed, func(m string) bool { return strings.EqualFold(m, name) }) {
			return refuse(ErrInvalidNames, "%s is a managed secret, which only the person can change", name)
		}
		return dotenv.Update(path, edit)
	})
}

const maxEnvironment = 256 << 10

// An Environment is what a dotenv file gives a program.
type Environment struct {
	Pairs    []string // NAME=value
	Skipped  []string // unmanaged names that decide what a program loads, such as BASH_ENV
	Redactor *redact.Redactor
}

// Environment reads the file at path for a program. Besides the managed values, its
// redactor masks those of the file that look secret. If the registry does not know
// the file, which may then be a copy of a managed one, it masks all but common words.
func (v *Vault) Environment(path string) (Environment, error) {
	// Read before the view, which thus knows of every name that was managed by then.
	f, err := dotenv.Read(path)
	if err != nil {
		return Environment{}, err
	}
	view, err := v.View()
	if err != nil {
		return Environment{}, err
	}
	var env Environment
	managed, secret, secrets, size := view.NamesIn(path), looksSecret(f), view.secrets, 0
	for _, a := range f.Current() {
		isManaged := slices.Contains(managed, a.Name)
		switch {
		case !isManaged && strayText(a):
			continue
		case !isManaged && reserved(a.Name):
			env.Skipped = append(env.Skipped, a.Name)
			continue
		case isManaged, secret[a.Name], len(managed) == 0 && !redact.Common(a.Value):
			secrets = append(secrets, secretsOf(a)...)
		}
		env.Pairs = append(env.Pairs, a.Name+"="+a.Value)
		if size += len(a.Value); size > maxEnvironment {
			return Environment{}, refuse(ErrInvalidFile, "%s has over %d KiB of values; keep large ones in files of their own", path, maxEnvironment>>10)
		}
	}
	env.Redactor = redact.New(secrets)
	return env, nil
}
