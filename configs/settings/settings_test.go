package settings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var schema = Schema{
	{Key: "dim", Kind: Whole, Default: "300", Least: 1, Most: 4096},
	{Key: "tokens", Kind: Whole, Default: "0"},
	{Key: "a", Default: "1e-3", Most: 1},
	{Key: "list", Kind: Text, Default: "auto"},
	{Key: "case", Kind: Text, Choices: []string{"keep", "fold"}},
	{Key: "scale", Kind: Bool, Default: "no"},
	{Key: "radii", Kind: Reals, Default: "0.5, 1e0"},
	{Key: "lanes", Retired: "remove it"},
}

func resolve(label string) (Values, error) {
	name, given, err := ParseLabel(label)
	if err != nil {
		return Values{}, err
	}
	return schema.Resolve(name, given)
}

func TestSpellingsOfOneValueAreEqual(t *testing.T) {
	const want = "a=0.00001;case=;dim=10;list=a;b (1).txt;radii=0.5,1;scale=true;tokens=100000"
	var all []Values
	for _, label := range []string{
		"m(dim=10;tokens=100000;a=0.00001;scale=true;list=a;b (1).txt)",
		"m(dim=1e1, tokens=1e5, a=1e-5, list=a;b (1).txt, scale=Yes, radii=.5,1.0)",
		"m( tokens = 100_000 ; dim=10.0;a=10e-6;scale=on;list=a;b (1).txt)",
	} {
		v, err := resolve(label)
		if err != nil || v.String() != want {
			t.Fatalf("%s: got %v, %v", label, v, err)
		}
		all = append(all, v)
	}
	v := all[0]
	if len(slices.Compact(all)) != 1 {
		t.Errorf("the values differ: %v", all)
	}
	if v.Int("dim") != 10 || v.Float("a") != 1e-5 || !v.Bool("scale") || !slices.Equal(v.Floats("radii"), []float64{0.5, 1}) {
		t.Errorf("wrong typed values in %v", v)
	}
	if !v.Matches("dim", "10.0") || v.Matches("dim", "11") || v.Matches("other", "10") {
		t.Error("Matches does not compare numbers")
	}
	data, err := json.MarshalIndent(v, "", " ")
	var back Values
	if err != nil || json.Unmarshal(data, &back) != nil || back != v || !strings.Contains(string(data), `"dim": 10,`) {
		t.Errorf("JSON gives %s, which reads back as %v", data, back)
	}
}

func TestErrorsNameTheirKey(t *testing.T) {
	for _, c := range []struct{ label, key, cause string }{
		{"m(dim=0)", "dim", "between 1 and 4096, not 0"},
		{"m(dim=2.5)", "dim", "whole number"},
		{"m(tokens=-1)", "tokens", "at least 0"},
		{"m(tokens=1e30)", "tokens", "below 2^53"},
		{"m(a=NaN)", "a", "must be a number"},
		{"m(list=)", "list", "empty"},
		{"m(case=kep)", "case", `did you mean "keep"`},
		{"m(scale=2)", "scale", "true or false"},
		{"m(radii=1,x)", "radii", "must be a number"},
		{"m(lanes=2)", "lanes", "no longer exists; remove it"},
		{"m(dims=2)", "dims", `did you mean "dim"`},
		{"m(dim=2", "", "closing bracket"},
		{"m(2)", "", "KEY=VALUE"},
		{"m(a=1;a=0)", "", "twice"},
	} {
		if _, err := resolve(c.label); KeyOf(err) != c.key || !strings.Contains(fmt.Sprint(err), c.cause) {
			t.Errorf("%s: got %v", c.label, err)
		}
	}
}

func TestStoredSettingsMayHoldRetiredKeys(t *testing.T) {
	v, err := schema.ResolveStored("m", map[string]string{"lanes": "2", "dim": "7"})
	if err != nil || v.Has("lanes") || v.Int("dim") != 7 {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestLists(t *testing.T) {
	lists := Schema{{Key: "losses", Kind: Texts, Default: "a b, c", Choices: []string{"a b", "c"}}, {Key: "unit", Kind: Bools, Default: "no,true"}}
	v, err := lists.Resolve("m", nil)
	if err != nil || !slices.Equal(v.Strings("losses"), []string{"a b", "c"}) || !slices.Equal(v.Bools("unit"), []bool{false, true}) {
		t.Fatalf("got %v, %v", v, err)
	}
	data, _ := json.MarshalIndent(v, "", " ")
	var back Values
	if err := json.Unmarshal(data, &back); err != nil || back != v {
		t.Errorf("%s reads back as %v, %v", data, back, err)
	}
	if _, err := lists.Resolve("m", map[string]string{"losses": "c,d"}); KeyOf(err) != "losses" {
		t.Errorf("an unknown item gives %v", err)
	}
}
