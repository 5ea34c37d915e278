package corpus

import (
	"html"
	"strings"
	"testing"

	"sentbench/internal/mirrortest"
)

const germanSite = `<mediawiki xml:lang="de"><siteinfo><namespaces><namespace key="0" case="first-letter" />
<namespace key="2" case="first-letter">Benutzer</namespace><namespace key="6" case="first-letter">Datei</namespace>
<namespace key="14" case="first-letter">Kategorie</namespace></namespaces></siteinfo>`

func page(header, wikitext string) string {
	return "<page>" + header + `<revision><comment>Tippfehler</comment><text xml:space="preserve">` + html.EscapeString(wikitext) + "</text></revision></page>\n"
}

func TestDumpGivesOnlyArticles(t *testing.T) {
	dump := write(t, t.TempDir(), "dewiki.xml", germanSite+
		`<page><title>Leer</title><ns>0</ns><revision><text bytes="0" /><sha1>summe</sha1></revision></page>`+
		page("<title>Igel</title><ns>0</ns>", "Der Igel frisst [[Käfer]].")+
		page(`<title>Igeln</title><ns>0</ns><redirect title="Igel" />`, "#WEITERLEITUNG [[Igel]]")+
		page("<title>Diskussion:Igel</title><ns>1</ns>", "Gerede")+
		page("<title>Benutzer:Alt</title>", "Gerede")+page("<title>Alt</title>", "#REDIRECT [[Igel]]")+
		page("<title>Benutzer</title>", "Ein Wort wie #redirect bleibt")+"</mediawiki>")
	if got := built(t, dump, Options{}); got != "der igel frisst käfer\nein wort wie redirect bleibt\n" {
		t.Errorf("got %q", got)
	}
}

func TestProse(t *testing.T) {
	s := readSite([]byte(germanSite))
	for wikitext, want := range map[string]string{
		"a {{Box|b={{x|{{y}}|z}}\n|c=[[d]]\n|}} e":                              "a e",
		"[[Ziel|Haus]]es [[Baum]] [[Kategorie:Tier|x]] [[fr:Hérisson]]":         "Hauses Baum",
		"[[Datei:a.jpg|mini|Ein [[Tier|Igel]]|links|200px|alt=Ein Bild]]":       "Ein Igel",
		"[[Bild:a b.PNG|miniatur|hochkant 1.2]] [[file:a\n|thumb\n|Zwei Igel]]": "Zwei Igel",
		"a<ref name=x/> b<ref name=\"y\">{{c}} <i>d</i></ref><!-- {{ e -->":     "a b",
		"H<sub>2</sub>O<br/>x <math>\\frac{{a}}</math> 1 < 2 <references/>":     "H2O x 1 < 2",
		"[https://example.org/a?b=c Seite] http://example.org __NOTOC__":        "[ Seite]",
		"a\n{| class=x\n| b\nc\n{|\n| d\n|}\ne\n|}\nf\n{|\ng\n== h ==\ni":       "a f == h == i",
		"a&nbsp;b &eacute; {{ offen [[Star Trek: Voyager]]":                     "a b é {{ offen Star Trek: Voyager",
	} {
		if got := strings.Join(strings.Fields(s.prose(new(cleaner), wikitext)), " "); got != want {
			t.Errorf("%q: got %q, want %q", wikitext, got, want)
		}
	}
}

// In quadratic time this would not end within the test's time limit.
func TestProseOfEndlessMarkup(t *testing.T) {
	const n = 200_000
	wikitext := strings.Repeat("<ref <ref>a<!--<b [[x {{", n) + strings.Repeat("]]", n) + strings.Repeat("}}", n) + "end"
	if got := readSite(nil).prose(new(cleaner), wikitext); !strings.HasSuffix(got, " end") || len(got) > 100 {
		t.Errorf("got %.60q", got)
	}
}

func TestRealDumpLeavesNoMarkup(t *testing.T) {
	text := built(t, mirrortest.Path(t, "wiki-samples", "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"), Options{})
	if !strings.HasPrefix(text, "anarchism is a political philosophy") {
		t.Errorf("it starts %.60q", text)
	}
	for _, markup := range []string{"http", "accessdate", "colspan", "nbsp", "jpg", "defaultsort"} {
		if n := strings.Count(text, " "+markup+" "); n > 3 {
			t.Errorf("%q occurs %d times", markup, n)
		}
	}
}

func FuzzProse(f *testing.F) {
	f.Add("[[File:a.png|thumb|A [[b|c]]]] {{d|{{e}}}}<ref>f</ref> [https://g h] __X__\n{|\n|}")
	f.Fuzz(func(t *testing.T, wikitext string) {
		if got := readSite(nil).prose(new(cleaner), wikitext); len(got) > 3*len(wikitext) {
			t.Errorf("%q grows to %q", wikitext, got)
		}
	})
}
