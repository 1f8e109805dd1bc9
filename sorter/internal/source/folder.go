package source

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folder lists the Terraform files and the subfolders of a folder, as sorted absolute paths.
type Folder struct {
	Files, Folders []string
	// Links are the Files that are symbolic links. Linked folders are not listed: they may loop.
	Links []string
	// IsModule is set if a file is configuration.
	IsModule bool
	// Config is the path of TFLint's configuration, or "".
	Config string
	// Terragrunt is the path of a terragrunt.hcl, or "".
	Terragrunt string
	// Stack are the files with the components of Terraform Stacks.
	Stack []string
	Err   error

	isRepository, hasGitignore, hasDefaultDataDir bool
	// isDownload is set if `terraform init` or Terragrunt has filled the folder.
	isDownload bool
}

// HasCallers reports whether the folder is a Terragrunt unit or a stack.
func (f Folder) HasCallers() bool { return f.Terragrunt != "" || len(f.Stack) > 0 }

// List returns the contents of a folder.
func (s *Store) List(dir string) Folder {
	folder := s.disk.folders.get(dir, func() Folder { return readFolder(dir) })
	if s.unsaved[dir] == nil {
		return folder
	}
	folder.Err, folder.Files, folder.Folders = nil, slices.Clone(folder.Files), slices.Clone(folder.Folders)
	for _, path := range s.unsaved[dir] {
		folder.add(path, s.buffers[path] == nil)
	}
	folder.Files = slices.Compact(slices.Sorted(slices.Values(folder.Files)))
	folder.Folders = slices.Compact(slices.Sorted(slices.Values(folder.Folders)))
	return folder
}

func readFolder(dir string) Folder {
	entries, err := os.ReadDir(dir)
	folder := Folder{Err: err}
	for _, entry := range entries {
		name := entry.Name()
		folder.isRepository = folder.isRepository || name == ".git"
		folder.hasGitignore = folder.hasGitignore || name == ".gitignore"
		folder.isDownload = folder.isDownload || name == terragruntStamp || name == manifestFolder && isDataDir(dir)
		if !entry.IsDir() && !mayBeListed(name) {
			continue
		}
		if path := filepath.Join(dir, name); folder.add(path, entry.IsDir()) && entry.Type()&fs.ModeSymlink != 0 {
			folder.Links = append(folder.Links, path)
		}
	}
	return folder
}

// mayBeListed rules out most files of a repository cheaply.
func mayBeListed(name string) bool {
	return strings.Contains(name, ".tf") || strings.Contains(name, ".tofu") || strings.Contains(name, "terra")
}

// add sorts one entry into the folder, and reports whether it is among Files or Folders.
func (f *Folder) add(path string, isDir bool) bool {
	switch name := filepath.Base(path); {
	case name == defaultDataDir:
		f.hasDefaultDataDir = true
		return false
	case !isDir && (name == "terragrunt.hcl" || name == "terragrunt.hcl.json"):
		f.Terragrunt = cmp.Or(f.Terragrunt, path)
		return false
	case !isDir && strings.HasSuffix(name, ".hcl") && IsStack(path):
		if !slices.Contains(f.Stack, path) {
			f.Stack = append(slices.Clip(f.Stack), path)
		}
		return false
	case name == ".tflint.hcl" || name == ".tflint.json":
		f.Config = cmp.Or(f.Config, path)
		return false
	case isDir && name != ".git" && name != TerragruntCache && name != terragruntStack:
		f.Folders = append(f.Folders, path)
	case !isDir && (IsConfiguration(path) || IsVariables(path) || IsTest(path)):
		f.Files = append(f.Files, path)
		f.IsModule = f.IsModule || IsConfiguration(path)
	default:
		return false
	}
	return true
}
