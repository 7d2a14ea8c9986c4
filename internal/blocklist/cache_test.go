package blocklist

import (
	"bytes"
	"context"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// warm returns a cache that lists 192.0.2.1, with its file.
func warm(t *testing.T) (*service, Query, cacheFile) {
	t.Helper()
	s, q := start(t), spamIn(filepath.Join(t.TempDir(), "new", "cache"))
	s.SetBase(sandbox.Spam, slices.Concat(scored(9, "192.0.2.1"), scored(2, "192.0.2.3")))
	s.expect(q, "192.0.2.1/32", 1)
	files, err := cacheFiles(client.New(s.config), q.CacheDir, q.Categories)
	must(t, err)
	return s, q, files[sandbox.Spam]
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path) //nolint:gosec // The test's own file.
	must(t, err)
	return content
}

func encodeChain(t *testing.T, c chain, key cacheKey) []byte {
	t.Helper()
	var content bytes.Buffer
	must(t, writeChain(&content, c, key))
	return content.Bytes()
}

func TestVersion1FileOpens(t *testing.T) {
	golden, key := read(t, "testdata/version-1.chain"), cacheKey{1, 2, 3}
	got, err := decodeChain(golden, key)
	must(t, err)
	want := tablesOf(t, "192.0.2.0/30 8.6 1, 192.0.2.1 1 2, 2001:db8::1 10 3")[0]
	if !reflect.DeepEqual(got.scores, want) || got.pullID.Value != 1<<40 {
		t.Errorf("got %v, want %v at pull %d", got, want, 1<<40)
	}
	if !bytes.Equal(encodeChain(t, got, key), golden) {
		t.Error("the format changed, so it needs a new version, and version 1 must still open")
	}
}

func TestFileNamesLast(t *testing.T) {
	c := client.New(client.Config{
		BaseURL: client.Setting{Value: "https://api.example.com"},
		APIKey:  client.Setting{Value: "key"}, APIPassword: client.Setting{Value: "password"},
	})
	files, err := cacheFiles(c, t.TempDir(), []client.Category{sandbox.Scanning})
	must(t, err)
	if got := filepath.Base(files[sandbox.Scanning].path()); got != "scanning-5325b1a522643c30.chain" {
		t.Errorf("the file is now %s, so every user would pay for new bases", got)
	}
}

func TestEveryDamagedByteAndCutIsNoticed(t *testing.T) {
	_, _, file := warm(t)
	content := read(t, file.path())
	for i := range content {
		flipped := slices.Clone(content)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, content[:i]} {
			if _, err := decodeChain(damaged, file.key); !errors.Is(err, errUntrusted) {
				t.Fatalf("damage at byte %d gave %v", i, err)
			}
		}
	}
}

func TestUntrustedFilesAreRebuiltWithAWarning(t *testing.T) {
	s, q, file := warm(t)
	newer := read(t, file.path())
	newer[len(magic)+3] = 2
	foreign := read(t, "testdata/version-1.chain")
	for phrase, content := range map[string][]byte{"damaged": nil, "version 2": newer, "another service": foreign} {
		must(t, os.WriteFile(file.path(), content, privateFile))
		if warnings := s.expect(q, "192.0.2.1/32", 1).CacheWarnings; len(warnings) != 1 || !strings.Contains(warnings[0], phrase) {
			t.Errorf("warnings = %q, want %q", warnings, phrase)
		}
		if warnings := s.expect(q, "192.0.2.1/32", 0).CacheWarnings; len(warnings) > 0 {
			t.Errorf("the rebuilt file warns: %q", warnings)
		}
	}
}

func TestNewRulesNeedNoBase(t *testing.T) {
	s, q, _ := warm(t)
	q.Rules = Rules{MinScore: 2, Exclude: []netip.Prefix{netip.MustParsePrefix("192.0.2.1/32")}}
	s.expect(q, "192.0.2.3/32", 0)
	q.Exclude = nil
	s.expect(q, "192.0.2.1/32 192.0.2.3/32", 0)
}

func TestCacheIsKeyedByServiceAndAccount(t *testing.T) {
	s, q, _ := warm(t)
	other := start(t)
	other.SetBase(sandbox.Spam, scored(9, "192.0.2.7"))
	other.expect(q, "192.0.2.7/32", 1)
	s.expect(q, "192.0.2.1/32", 0)

	s.config.APIKey.Value, s.config.APIPassword.Value = sandbox.SecondAPIKey, sandbox.SecondAPIPassword
	s.expect(q, "192.0.2.1/32", 1)
}

func TestCacheIsPrivateAndHoldsNoCredential(t *testing.T) {
	_, q, file := warm(t)
	paths, err := filepath.Glob(filepath.Join(q.CacheDir, "*"))
	must(t, err)
	if len(paths) != 4 || !slices.Equal(paths[2:], []string{file.path(), file.path() + ".lock"}) {
		t.Fatalf("the folder holds %q", paths)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %s", path, info.Mode())
		}
		if text := path + string(read(t, path)); strings.Contains(text, sandbox.APIKey) || strings.Contains(text, sandbox.APIPassword) {
			t.Errorf("%s holds a credential", path)
		}
	}
}

func TestAFailedSaveWarnsAndKeepsTheOldFile(t *testing.T) {
	s, q, file := warm(t)
	before := read(t, file.path())
	must(t, os.Mkdir(file.path()+".draft", privateDir))
	s.PublishDelta(sandbox.Spam, scored(9, "192.0.2.0"))
	warnings := s.expect(q, "192.0.2.0/31", 0).CacheWarnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], "could not be saved") || !bytes.Equal(read(t, file.path()), before) {
		t.Errorf("warnings = %q, or the old file changed", warnings)
	}
}

func TestAnUnusableCacheCostsNoQuota(t *testing.T) {
	s, q, file := warm(t)
	must(t, os.Remove(file.path()))
	must(t, os.Mkdir(file.path(), privateDir))
	for _, dir := range []string{q.CacheDir, file.path() + ".lock", filepath.Join(file.path()+".lock", "below")} {
		_, err := s.build(spamIn(dir))
		if _, unusable := errors.AsType[*CacheError](err); !unusable || len(s.Requests()) > 0 {
			t.Errorf("%s gave %v after %d requests", dir, err, len(s.Requests()))
		}
	}
}

func TestRunsAtOnceShareOneBase(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	s.SetBase(sandbox.Spam, scored(9, "192.0.2.1"))
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			result, err := Build(t.Context(), client.New(s.config), q)
			if written(result.Lists) != "192.0.2.1/32" || len(result.CacheWarnings) > 0 {
				t.Errorf("got %v", result)
			}
			return err
		})
	}
	must(t, group.Wait())
	if s.bases() != 1 {
		t.Errorf("%d bases, want 1", s.bases())
	}
}

func TestAWaitForTheLockCanBeInterrupted(t *testing.T) {
	s, q, file := warm(t)
	unlock, err := file.lock(t.Context(), 0)
	must(t, err)
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 2*lockRetryDelay)
	defer cancel()
	_, err = Build(ctx, client.New(s.config), q)
	if _, blamesCache := errors.AsType[*CacheError](err); blamesCache || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestAHeldLockEndsInAnError(t *testing.T) {
	s, q, file := warm(t)
	unlock, err := file.lock(t.Context(), 0)
	must(t, err)
	defer unlock()
	s.config.RequestTimeout = lockRetryDelay
	s.expectError(q, "another run has held the lock "+file.path()+".lock for over 100ms")
}

func TestTheDefaultCacheWorksWhereTheDataFolderCannotBeWritten(t *testing.T) {
	s, home := start(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "file"), nil, privateFile))
	t.Setenv("TF_DATA_DIR", filepath.Join(home, "file", "below")) // Permissions would not stop root.
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	s.SetBase(sandbox.Spam, rowsOf(128))
	for range 2 {
		result, err := Build(t.Context(), client.New(s.config), spamIn(""))
		must(t, errors.Join(err, result.Accept()))
	}
	if s.bases() != 1 {
		t.Errorf("two runs pulled %d bases", s.bases())
	}
}
