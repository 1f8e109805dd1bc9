package testkit

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
)

// GoogleAPI serves a stand-in for the Google APIs on loopback until the test ends, and returns the
// Shell.Env that points the provider at it. The file maps URL paths to the JSON that a GET returns.
//
// The stand-in is also the HTTPS proxy, and refuses every tunnel: nothing leaves the machine, and
// the provider's identity lookup fails at once instead of retrying for minutes.
func GoogleAPI(t testing.TB, responsesFile string) []string {
	t.Helper()
	text, err := os.ReadFile(responsesFile)
	check(t, err)
	var responses map[string]json.RawMessage
	check(t, json.Unmarshal(text, &responses))

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch response, found := responses[r.URL.Path]; {
		case r.Method != http.MethodGet:
			w.WriteHeader(http.StatusForbidden)
		case !found:
			http.NotFound(w, r)
		default:
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(response)
		}
	}))
	t.Cleanup(server.Close)
	return []string{
		"GOOGLE_OAUTH_ACCESS_TOKEN=not-a-token",
		"GOOGLE_PROJECT=demo",
		"GOOGLE_ACCESS_CONTEXT_MANAGER_CUSTOM_ENDPOINT=" + server.URL + "/v1/",
		"GOOGLE_COMPUTE_CUSTOM_ENDPOINT=" + server.URL + "/compute/v1/",
		"HTTPS_PROXY=" + server.URL, "https_proxy=" + server.URL,
		"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	}
}
