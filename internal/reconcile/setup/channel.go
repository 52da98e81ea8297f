package setup

import (
	"fmt"
	"path"
	"path/filepath"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/workspace"
)

// NameFor returns the name of the channel that sends to an address: the declared one, or else a name that is free.
func NameFor(dir workspace.Dir, channels sender.Channels, address sender.Address) string {
	name := channels.Find(address)
	for n := 1; name == ""; n++ {
		free := config.Numbered("my-"+address.Service, n)
		stored, _ := safefile.ReadSecret(addressFile(dir, free))
		if !channels.Has(free) && (stored == address.URL || !safefile.Exists(addressFile(dir, free))) {
			name = free
		}
	}
	return name
}

func addressPath(channel string) string { return path.Join("secrets", channel+".url") }

func addressFile(dir workspace.Dir, channel string) string {
	return filepath.Join(string(dir), addressPath(channel))
}

// DeclareChannel adds a channel to keeptime.yaml. Its address goes into a private file, which it returns.
func DeclareChannel(dir workspace.Dir, name string, address sender.Address) (file string, err error) {
	file = addressFile(dir, name)
	if err := IgnorePrivateFiles(dir); err != nil {
		return "", err
	}
	if err := safefile.Write(file, []byte(address.URL+"\n")); err != nil {
		return "", err
	}
	return file, config.Edit(dir, func(root yamlfile.Mapping) error {
		channels := root.Own("channels", yamlfile.Object()).Mapping()
		if channels.Has(name) {
			return fmt.Errorf("%s has just gained a channel called %s; try again", dir.ConfigFile(), name)
		}
		channels.Set(name, yamlfile.Flow(yamlfile.Object(
			yamlfile.Key("type", yamlfile.Word(address.Type)), yamlfile.Key("url_file", yamlfile.Word(addressPath(name))),
		)))
		return nil
	})
}
