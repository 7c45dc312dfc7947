package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// Tests of pages pass when the browser has no complaints, so each kind of complaint must get through.
func TestFaultsOfAPageAreReported(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "img-src data:")
		_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,"><img src="/picture"><script src="/script" type="module"></script>
			<script>document.createElement("canvas").getContext("webgl2").enable(1); throw new Error("thrown")</script>`)
	}))
	defer server.Close()
	Each(t, Options{}, func(t *testing.T, tab Tab) {
		tab = tab.Open(t, server.URL)
		if !Eval[bool](tab, "document.hasFocus()") {
			t.Error("the page lacks the focus")
		}
		reported := strings.Join(append(tab.Complaints(), tab.Requests()...), "\n")
		for _, want := range []string{"thrown", "the policy refuses img-src", "WebGL error 1280", server.URL + "/script"} {
			if !strings.Contains(reported, want) {
				t.Errorf("%q is not among:\n%s", want, reported)
			}
		}
	})
}
