package reports

import (
	"fmt"
	"slices"

	"sentbench/reports/figure"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/reports/table"
)

// quantity is a metric as a column.
type quantity struct {
	metric, head string
	show         func(float64) string
}

func figures(n int) func(float64) string {
	return func(value float64) string { return format.Figures(value, n) }
}

// metricTable has a row wherever the first quantity was recorded. The task is
// a column only if there are several.
func (c *chapter) metricTable(name, title string, quantities ...quantity) *table.Table {
	setups, tasks := c.Setups(quantities[0].metric), c.Tasks(quantities[0].metric)
	labels := shortLabels(setups)
	keys := []string{"source"}
	varies := slices.ContainsFunc(setups, func(s results.Setup) bool { return labels[s] != labels[setups[0]] })
	if slices.ContainsFunc(setups, func(s results.Setup) bool { return s.Method != setups[0].Method }) {
		keys = append(keys, "method")
	} else if varies {
		keys = append(keys, "setting")
	}
	if len(tasks) > 1 {
		keys = append(keys, "task")
	}
	t := c.newTable(name, title, keys...)
	for _, q := range quantities {
		addNumbers(t, "", q.head)
	}
	for _, task := range tasks {
		for _, setup := range setups {
			if c.Values(setup, task, quantities[0].metric) == nil {
				continue
			}
			var cells []string
			for _, key := range keys {
				cells = append(cells, map[string]string{"source": setup.Source, "method": labels[setup], "setting": setup.Params.String(), "task": task}[key])
			}
			for _, q := range quantities {
				cell := format.Missing
				if mean, ok := c.Mean(setup, task, q.metric); ok {
					cell = q.show(mean)
				}
				cells = append(cells, cell)
			}
			t.Add(cells...)
		}
	}
	return t
}

// extremes gives a metric's range over the study, for a sentence.
func (c *chapter) extremes(metric string, show func(float64) string) string {
	values := c.All(metric)
	if values == nil {
		return "not recorded"
	}
	return format.Range(show(slices.Min(values)), show(slices.Max(values)))
}

// chance is the 0-1 risk of guessing whether a word is noise.
const chance = 0.5

func (c *chapter) bound() {
	bounds := c.All("bound")
	if bounds == nil {
		return
	}
	risk := format.Fraction.Plain
	t := c.metricTable("risks", "Catoni's PAC-Bayes bound on the 0-1 risk, as means over texts",
		quantity{"bound", "bound", risk}, quantity{"empirical_risk", "empirical", risk}, quantity{"heldout_risk", "held-out", risk},
		quantity{"kl", "KL", format.Scale{Factor: 1, Decimals: 2}.Plain},
		quantity{"share_below_chance", "below chance", format.Percent}, quantity{"share_holding", "holds", format.Percent})
	informative := len(slices.DeleteFunc(slices.Clone(bounds), func(b float64) bool { return b >= chance }))
	t.Notes = []string{
		fmt.Sprintf("The mean bound is below chance (%g) in %d of %d settings, and is %s at its lowest. It is above the held-out risk for %s of the %s texts.",
			chance, informative, len(bounds), risk(slices.Min(bounds)), c.extremes("share_holding", format.Percent), c.extremes("texts", format.Count)),
		"The last two columns are shares of texts. The paper does not evaluate its bound, so there is nothing to compare with.",
	}
	c.addTable(t, false)

	for _, a := range c.axesOf(c.Setups("bound")) {
		c.boundFigure(a)
	}
}

func (c *chapter) boundFigure(a axis) {
	setups := c.Setups("bound")
	var panels []figure.Panel
	for _, task := range c.Tasks("bound") {
		places := map[results.Setup]int{}
		for _, setup := range setups {
			x, rest, ok := c.split(a, setup)
			if !ok || c.Values(setup, task, "bound") == nil {
				continue
			}
			if _, started := places[rest]; !started {
				places[rest] = len(panels)
				panels = append(panels, figure.Panel{
					Title: rest.MethodLabel() + ", " + rest.Source + ", " + task, XLabel: a.symbol(), YLabel: "0-1 risk",
					Categories: a.categories, Levels: []figure.Level{{Label: "chance", Y: chance}},
				})
			}
			for _, curve := range [][2]string{{"bound", "bound"}, {"heldout_risk", "held-out risk"}, {"empirical_risk", "empirical risk"}} {
				if values := c.Values(setup, task, curve[0]); values != nil {
					addPoint(curveOf(&panels[places[rest]], curve[1]), overSeeds(x, values))
				}
			}
		}
	}
	title := "The bound beside the empirical and held-out risks, against " + a.symbol()
	c.addFigure(a.name, title, panels, "Each point is a mean over texts.", seedBars(panels), c.provenance(setups, nil))
}

// arguments reports the critique's three arguments, each with a sentence that reads it.
func (c *chapter) arguments() {
	t := c.metricTable("partition", "Argument 1, the partition function Z over unit directions",
		quantity{"z_mean", "mean Z", format.Count}, quantity{"z_spread", "s.d./mean", figures(3)}, quantity{"words", "words, n", format.Count},
		quantity{"z_over_n", "Z/n", figures(3)}, quantity{"share_z_at_least_n", "Z ≥ n", format.Percent})
	t.Notes = []string{fmt.Sprintf("Z is %s times the vocabulary's size, and reaches it in %s of directions.",
		c.extremes("z_over_n", figures(3)), c.extremes("share_z_at_least_n", format.Percent))}
	c.addTable(t, false)

	t = c.metricTable("alpha", "Argument 1, the weight α of SIF's unigram term",
		quantity{"alpha_premise", "from its premise", figures(3)}, quantity{"alpha_claimed", "as it concludes", figures(3)})
	t.Notes = []string{fmt.Sprintf("The critique's premise, α = 1/(1 + aZ), gives %s with the measured Z. Its conclusion, α ≥ n/(n + a), gives %s. %s",
		c.extremes("alpha_premise", figures(3)), c.extremes("alpha_claimed", figures(3)), c.alphaReading())}
	c.addTable(t, false)

	c.linearisation()

	t = c.metricTable("map", "Argument 3, the cosine of the true MAP estimate with SIF",
		quantity{"cosine_sif", "with SIF", format.Fraction.Plain}, quantity{"cosine_centred_sif", "with centred SIF", format.Fraction.Plain})
	t.Notes = []string{fmt.Sprintf("The cosine would be 1 if SIF were the MAP estimate. It is %s, and %s once the vocabulary's weighted mean is taken from SIF.",
		c.extremes("cosine_sif", format.Fraction.Plain), c.extremes("cosine_centred_sif", format.Fraction.Plain))}
	c.addTable(t, false)
}

// alphaReading says whether the premise's α reaches the floor that the critique concludes.
func (c *chapter) alphaReading() string {
	premise, claimed := c.All("alpha_premise"), c.All("alpha_claimed")
	switch {
	case premise == nil || len(premise) != len(claimed):
		return ""
	case slices.Max(premise) < slices.Min(claimed):
		return "The two disagree: the conclusion does not follow from the premise."
	case slices.Min(premise) >= slices.Max(claimed):
		return "The two agree here."
	}
	return "The two disagree in some settings."
}

func (c *chapter) linearisation() {
	const metric = "gap_per_token"
	radius, tasks := axis{name: "r"}, c.Tasks(metric)
	panel := figure.Panel{XLabel: "Length r of the discourse vector", YLabel: "Absolute gap per token (nats)"}
	var furthest float64
	var gaps, gains []float64 // at the furthest radius
	for _, task := range tasks {
		places := map[results.Setup]int{}
		for _, setup := range c.Setups(metric) {
			r, rest, ok := c.split(radius, setup)
			gap, recorded := c.Mean(setup, task, metric)
			if !ok || !recorded {
				continue
			}
			if _, started := places[rest]; !started {
				label := setup.Source + ", " + task
				if params := rest.Params.String(); params != "" {
					label += ", " + params
				}
				places[rest] = len(panel.Curves)
				panel.Curves = append(panel.Curves, figure.Curve{Label: label})
			}
			addPoint(&panel.Curves[places[rest]], overSeeds(r, c.Values(setup, task, metric)))
			if r > furthest {
				furthest, gaps, gains = r, nil, nil
			}
			if r == furthest {
				gaps = append(gaps, gap)
				gains = append(gains, c.Values(setup, task, "gain_per_token")...)
			}
		}
	}
	if gaps == nil {
		return
	}
	reading := fmt.Sprintf("SIF's derivation takes the tangent at r = 0 and uses it at r = 1. At r = %g the gap is %s nats per token",
		furthest, format.Extremes(gaps, 3))
	if gains != nil {
		reading += ", where the log-likelihood has gained " + format.Extremes(gains, 3)
	}
	t := c.metricTable("linearisation", "Argument 2, the gap between the log-likelihood and its tangent at 0",
		quantity{metric, "gap per token", figures(3)}, quantity{"gain_per_token", "gain per token", figures(3)})
	t.Notes = []string{reading + ". The gap is a mean of absolute values."}
	c.addTable(t, false)
	panels := []figure.Panel{panel}
	c.addFigure("linearisation-gap", "Argument 2, the gap between the log-likelihood and its tangent at 0, against r", panels,
		seedBars(panels), c.provenance(c.Setups(metric), nil))
}
