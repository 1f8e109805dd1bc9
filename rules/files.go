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
// from disk where TFLint cannot have another text: it has applied no fix, and serves no editor.
func (s *RuleSet) moduleFiles(runner tflint.Runner, base string) (map[string][]byte, error) {
	if dir := chosenFolder(runner); dir != "" && !s.fixes {
		s.isDone = true // Nor will it ask twice. Asking each child for its path would take a connection.
		return readModule(absolute(base, dir))
	}
	files, err := runner.GetFiles()
	texts := map[string][]byte{}
	for name, file := range files {
		texts[absolute(base, name)] = file.Bytes
	}
	return texts, err
}

// chosenFolder returns the folder that --chdir or --recursive has chosen, or "" if none is seen. TFLint's
// language server takes neither flag, and its file names have no folder.
func chosenFolder(runner tflint.Runner) string {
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
