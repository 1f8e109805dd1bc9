package source

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Store serves files by absolute path, reading each once. It is safe for concurrent use.
type Store struct {
	disk    *disk
	buffers map[string]*File
	// unsaved lists by folder the buffers that may have no file yet.
	unsaved map[string][]string
	// copies, if set, holds the store's own Files for the texts on disk. See Apart.
	copies *cache[*File]
}

// disk remembers what the file system has said. All states of the files in a run share it.
type disk struct {
	globs        cache[[]string]
	files        cache[readResult]
	folders      cache[Folder]
	repositories cache[string]
	patterns     cache[[]gitignore.Pattern]
	real         cache[string]
	tracked      cache[[]string]
	ignored      cache[pathSet]
	exists       cache[bool]
	installed    cache[bool]
}

type readResult struct {
	file *File
	err  error
}

// NewStore returns a store in which buffers win over the disk.
func NewStore(buffers map[string][]byte) *Store {
	s := &Store{disk: &disk{}, buffers: map[string]*File{}, unsaved: map[string][]string{}}
	for path, text := range buffers {
		s.buffers[path] = NewFile(path, text)
		// Folders that exist only in buffers are listed by their parents too.
		for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
			s.unsaved[dir] = append(s.unsaved[dir], path)
		}
	}
	return s
}

// With returns a store in which files replace those of the same path.
func (s *Store) With(files []*File) *Store {
	next := &Store{disk: s.disk, buffers: maps.Clone(s.buffers), unsaved: s.unsaved, copies: s.copies}
	for _, f := range files {
		next.buffers[f.Path] = f
	}
	return next
}

// Apart returns a store of the same texts in Files of its own, so that what is parsed of them is freed
// along with it.
func (s *Store) Apart() *Store {
	next := &Store{disk: s.disk, buffers: map[string]*File{}, unsaved: s.unsaved, copies: &cache[*File]{}}
	for path, f := range s.buffers {
		next.buffers[path] = NewFile(path, f.Bytes)
	}
	return next
}

// Has reports whether a buffer is at path or under it.
func (s *Store) Has(path string) bool { return s.buffers[path] != nil || s.unsaved[path] != nil }

// Exists reports whether a file or folder is at path.
func (s *Store) Exists(path string) bool {
	return s.Has(path) || s.disk.exists.get(path, func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

// Read returns a file, or an *Error.
func (s *Store) Read(path string) (*File, error) {
	if f := s.buffers[path]; f != nil {
		return f, nil
	}
	result := s.disk.files.get(path, func() readResult {
		text, err := readLimited(path, &bytes.Buffer{})
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		if err != nil {
			return readResult{err: &Error{Path: path, Message: err.Error()}}
		}
		return readResult{file: NewFile(path, text)}
	})
	if result.err != nil || s.copies == nil {
		return result.file, result.err
	}
	return s.copies.get(path, func() *File { return NewFile(path, result.file.Bytes) }), nil
}

// Glance returns the text of a file, or nil if it cannot be read. Unlike Read, it keeps nothing: the text
// may lie in scratch, and lasts until that is used again.
func (s *Store) Glance(path string, scratch *bytes.Buffer) []byte {
	if f := s.buffers[path]; f != nil {
		return f.Bytes
	}
	text, _ := readLimited(path, scratch)
	return text
}

// readLimited reads a file into a buffer, in place of what that held.
func readLimited(path string, into *bytes.Buffer) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for its writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileSize:
		return nil, errors.New(tooLarge)
	}
	into.Reset()
	into.Grow(int(info.Size()) + bytes.MinRead)
	_, err = into.ReadFrom(file)
	return into.Bytes(), err
}

// Real resolves the symbolic links in path, if it exists.
func (s *Store) Real(path string) string {
	return s.disk.real.get(path, func() string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		return path
	})
}
