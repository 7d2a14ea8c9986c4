package sandbox

import (
	"bytes"
	"slices"
	"strconv"
	"time"
)

// Collection describes a collection. The zero value is private, writable, the caller's own, and has no TLP.
type Collection struct {
	Title, Wiki string
	Tags        []string
	// Public and Shared give its sharing; Public wins.
	Public, Shared bool
	// TLP is a colour name such as TLP_GREEN or TLP_NOT_SPECIFIED; empty leaves tlpColor out.
	TLP string
	// ReadOnly refuses every write with 403.
	ReadOnly bool
	// OtherOwner makes it another account's.
	OtherOwner bool
	// Hidden keeps it out of every list, and answers 403 when it is asked for.
	Hidden bool
	// Group is the id of the group that it is shared with, if any.
	Group string
}

// Key is a report key: its Type is IP, URL, MAL or VUL.
type Key struct{ Type, Value string }

// Upload is a file that a collection holds.
type Upload struct {
	Filename string
	Content  []byte
}

type casefile struct {
	Collection
	id      string
	created time.Time
	keys    keyStore
	uploads []storedUpload
	links   []link
	// uploadSerial keeps attachment ids unique after a removal.
	uploadSerial int
}

type storedUpload struct {
	Upload
	record  attachment
	listed  bool
	arrival int
}

type link struct {
	to      string
	created time.Time
}

type collectionStore struct {
	all    []*casefile
	byID   map[string]*casefile
	serial int
}

func (st *collectionStore) add(id string, collection Collection, created time.Time) *casefile {
	if id == "" {
		st.serial++
		id = madeID("collection", strconv.Itoa(st.serial))
	}
	file := &casefile{Collection: collection, id: id, created: created}
	st.all, st.byID[id] = append(st.all, file), file
	return file
}

func (st *collectionStore) remove(file *casefile) {
	delete(st.byID, file.id)
	st.all = slices.DeleteFunc(st.all, func(f *casefile) bool { return f == file })
	for _, other := range st.all {
		other.unlink(file.id)
	}
}

func (st *collectionStore) must(id string) *casefile {
	file := st.byID[id]
	if file == nil {
		panic("sandbox: no collection " + id)
	}
	return file
}

// AddCollection adds an empty collection and returns its id.
func (s *Server) AddCollection(collection Collection) string {
	defer s.lock()()
	return s.collections.add("", collection, time.Now()).id
}

// DeleteCollection removes a collection and the links to it.
func (s *Server) DeleteCollection(id string) {
	defer s.lock()()
	s.collections.remove(s.collections.must(id))
}

// EditCollection changes a collection as its owner might in the console. The edit must not call the Server.
func (s *Server) EditCollection(id string, edit func(*Collection)) {
	defer s.lock()()
	edit(&s.collections.must(id).Collection)
}

// CollectionIDs returns the id of every collection, oldest first.
func (s *Server) CollectionIDs() []string {
	defer s.lock()()
	return mapped(s.collections.all, func(f *casefile) string { return f.id })
}

// Keys returns every accepted key write in order, duplicates kept: those of AddKeys too, less those of RemoveKey.
func (s *Server) Keys(id string) []Key {
	defer s.lock()()
	return slices.Clone(s.collections.must(id).keys.written)
}

// AddKeys adds keys as someone else might have, long enough ago that they are not late.
func (s *Server) AddKeys(id string, keys ...Key) {
	defer s.lock()()
	s.collections.must(id).keys.write(keys, false)
}

// RemoveKey removes every write of a key, spelled as it was sent.
func (s *Server) RemoveKey(id string, key Key) {
	defer s.lock()()
	s.collections.must(id).keys.remove(key)
}

// Settle shows every key that KeysShownLate has held back so far.
func (s *Server) Settle() {
	defer s.lock()()
	for _, file := range s.collections.all {
		file.keys.release(len(file.keys.late))
	}
}

// Uploads returns every accepted upload in order, listed or not, duplicates kept.
func (s *Server) Uploads(id string) []Upload {
	defer s.lock()()
	return mapped(s.collections.must(id).uploads, func(u storedUpload) Upload { return Upload{u.Filename, bytes.Clone(u.Content)} })
}

// AddUpload attaches a file as someone else might have, and returns the attachment's id.
func (s *Server) AddUpload(id string, upload Upload) string {
	defer s.lock()()
	upload.Content = bytes.Clone(upload.Content)
	return s.collections.must(id).attach(upload, time.Now(), !s.options.Quirks.UploadsUnlisted)
}

// RemoveUploads removes every upload of this name.
func (s *Server) RemoveUploads(id, filename string) {
	defer s.lock()()
	file := s.collections.must(id)
	file.uploads = slices.DeleteFunc(file.uploads, func(u storedUpload) bool { return u.Filename == filename })
}

// Links returns the ids that a collection links to, oldest link first.
func (s *Server) Links(id string) []string {
	defer s.lock()()
	return mapped(s.collections.must(id).links, func(l link) string { return l.to })
}

// Link links two collections as someone else might have.
func (s *Server) Link(id, linkedID string) {
	defer s.lock()()
	s.link(s.collections.must(id), s.collections.must(linkedID))
}

// Unlink removes a link as someone else might have.
func (s *Server) Unlink(id, linkedID string) {
	defer s.lock()()
	s.unlink(s.collections.must(id), s.collections.must(linkedID))
}
