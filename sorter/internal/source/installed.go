package source

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// The names that Terraform and Terragrunt give to what they download or generate.
const (
	// Manifest lists the modules in a data folder.
	Manifest        = manifestFolder + "/modules.json"
	manifestFolder  = "modules"
	TerragruntCache = ".terragrunt-cache"
	terragruntStack = ".terragrunt-stack"
	defaultDataDir  = ".terraform"
	// terragruntStamp marks a download of Terragrunt, which download_dir may have put anywhere.
	terragruntStamp = ".terragrunt-source-version"
)

var manifestStart = regexp.MustCompile(`^\s*{\s*"Modules"\s*:\s*\[`)

// isDataDir recognises a data folder by its contents, since TF_DATA_DIR may have named it in another shell.
func isDataDir(dir string) bool {
	manifest, err := readLimited(filepath.Join(dir, Manifest), &bytes.Buffer{})
	return err == nil && manifestStart.Match(manifest)
}

// DataDir returns the folder that `terraform init` has filled for a root module, or "".
func (s *Store) DataDir(root string) string {
	if named := os.Getenv("TF_DATA_DIR"); named != "" {
		// An absolute one serves the root that it was filled for, which can only be the working directory.
		if cwd, _ := os.Getwd(); filepath.IsAbs(named) && cwd == root && isDataDir(named) {
			return filepath.Clean(named)
		}
		if dir := filepath.Join(root, named); !filepath.IsAbs(named) && isDataDir(dir) {
			return dir
		}
	}
	folder := s.List(root)
	if folder.hasDefaultDataDir {
		return filepath.Join(root, defaultDataDir)
	}
	if i := slices.IndexFunc(folder.Folders, isDataDir); i >= 0 {
		return folder.Folders[i]
	}
	return ""
}

// IsInstalled reports whether a folder lies in what Terraform or Terragrunt has downloaded or generated.
func (s *Store) IsInstalled(dir string) bool {
	return s.disk.installed.get(dir, func() bool {
		isNamedSo := slices.Contains([]string{defaultDataDir, TerragruntCache, terragruntStack}, filepath.Base(dir))
		if isNamedSo || s.List(dir).isDownload {
			return true
		}
		return filepath.Dir(dir) != dir && s.IsInstalled(filepath.Dir(dir))
	})
}
