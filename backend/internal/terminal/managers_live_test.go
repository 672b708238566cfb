//go:build linux && live

package terminal

import (
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/testkit"
)

// userEnvironment is taken before TestMain clears it, since micromamba needs its settings.
var userEnvironment = os.Environ()

func TestLiveMisesVersionsApplyAndMicromambaActivates(t *testing.T) {
	micromamba := testkit.Program(t, "micromamba")
	tools, err := filepath.Abs("../../../build/tools/mise")
	testkit.Must(t, err)
	testkit.Sh(t, ".", `[ -e "$0/bin/mise" ] || env "$@" micromamba create --yes --prefix "$0" --override-channels --channel conda-forge mise`,
		append([]string{tools}, userEnvironment...)...)
	const installs = ".local/share/mise/installs/node/"
	newHome(t, map[string]string{
		installs + "18.1.0/bin/node": "#!/bin/sh\necho v18", installs + "20.1.0/bin/node": "#!/bin/sh\necho v20",
		".bashrc": "export MISE_OFFLINE=1 MAMBA_EXE=" + micromamba + " MAMBA_ROOT_PREFIX=~/mamba; eval \"$(" + tools + "/bin/mise activate bash)\"",
	})
	f := newFixture(t)
	f.Warm()
	testkit.WriteFiles(t, f.root, map[string]string{
		"old/.tool-versions": "node 18.1.0\n", "sub/mise.toml": "[tools]\nnode = '20.1.0'\n[env]\nA = 'one'\n", "sub/.envrc": "export B=two",
	})
	f.run("mise trust sub/mise.toml; direnv allow sub")
	f.expect("cd old && node", "v18\n", 0)
	f.prints(Command{Text: "cd ../sub && echo $(node) $A $B"}, "v20 one two")
	f.expect("echo $(node) $A $B", "v20 one two\n", 0)
	f.expect(`cd .. && echo "[$A$B]"; [[ $PATH != *installs* ]]`, "[]\n", 0)
	f.expect("micromamba activate "+tools, "", 0)
	f.expect("echo $CONDA_PREFIX", tools+"\n", 0)
}
