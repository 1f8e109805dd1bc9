package rules

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/terraform-linters/tflint-plugin-sdk/hclext"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"
)

// moduleFiles returns the text of the root module's files, by absolute path.
//
// The SDK parses every file that it hands over, which takes longer than most checks. So the files come
// from disk if there is a settledFolder.
func moduleFiles(runner tflint.Runner, base, settled string) (map[string][]byte, error) {
	if settled != "" {
		return readModule(absolute(base, settled))
	}
	files, err := runner.GetFiles()
	texts := map[string][]byte{}
	for name, file := range files {
		texts[absolute(base, name)] = file.Bytes
	}
	return texts, err
}

// settledFolder returns the module's folder if TFLint cannot have another text than the disk: it applies no fix,
// and serves no editor. Otherwise it is "". Only --chdir and --recursive put a folder into file names, and
// TFLint's language server takes neither.
func (s *RuleSet) settledFolder(runner tflint.Runner) string {
	if s.fixes {
		return ""
	}
	variables := &hclext.BodySchema{Blocks: []hclext.BlockSchema{{Type: "variable", LabelNames: []string{"name"}}}}
	found, err := runner.GetModuleContent(variables, &tflint.GetModuleContentOption{ExpandMode: tflint.ExpandModeNone})
	if err != nil || len(found.Blocks) == 0 {
		return ""
	}
	dir, _ := filepath.Split(found.Blocks[0].DefRange.Filename)
	return dir
}

// readModule reads the files that TFLint has read.
func readModule(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	texts := map[string][]byte{}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		isConfiguration := strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tf.json")
		if !isConfiguration || entry.IsDir() || strings.HasPrefix(name, ".") {
			continue
		}
		if texts[path], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func absolute(base, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(base, name)
}
