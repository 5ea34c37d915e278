package mistakes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"sentbench/reports/internal/format"
	"sentbench/reports/table"
)

func (o *outcome) newTable(title string, columns ...table.Column) *table.Table {
	return &table.Table{Title: fmt.Sprintf("%s: %s (%s)", o.Task, title, o.Study), Columns: columns, Notes: slices.Clone(o.notes)}
}

func number(head string) table.Column { return table.Column{Head: head, Kind: table.Number} }
func prose(head string) table.Column  { return table.Column{Head: head, Kind: table.Prose} }

// confusions counts the items by their gold class and then the class that they were given.
func (o *outcome) confusions() map[[2]int]int {
	counts := map[[2]int]int{}
	for i, gold := range o.Gold {
		counts[[2]int{int(gold), int(o.decisions[i])}]++
	}
	return counts
}

func (o *outcome) byClass() *table.Table {
	t := o.newTable(fmt.Sprintf("scores of %v by class", o.side.Setup),
		table.Column{Head: "class"}, number("items"), number("precision"), number("recall"), number("F1"))
	counts, wanted, given := o.confusions(), map[int]int{}, map[int]int{}
	for classes, count := range counts {
		wanted[classes[0]] += count
		given[classes[1]] += count
	}
	share := func(part, whole int) string {
		if whole == 0 {
			return format.Missing
		}
		return format.Score(false).Plain(float64(part) / float64(whole))
	}
	for class, name := range o.Classes {
		right := counts[[2]int{class, class}]
		t.Add(name, strconv.Itoa(wanted[class]), share(right, given[class]), share(right, wanted[class]), share(2*right, wanted[class]+given[class]))
	}
	return t
}

// confusion is the whole matrix or, where that is too large to read, its largest mistakes.
func (o *outcome) confusion(most int) *table.Table {
	const mostInMatrix, mostNamed = 20, 6
	counts := o.confusions()
	if len(o.Classes) > mostInMatrix {
		t := o.newTable(fmt.Sprintf("commonest confusions of %v", o.side.Setup), prose("class"), prose("taken for"), number("items"))
		maps.DeleteFunc(counts, func(classes [2]int, _ int) bool { return classes[0] == classes[1] })
		commonest := slices.SortedFunc(maps.Keys(counts), func(a, b [2]int) int { return cmp.Or(counts[b]-counts[a], slices.Compare(a[:], b[:])) })
		for _, classes := range commonest[:min(most, len(commonest))] {
			t.Add(o.Classes[classes[0]], o.Classes[classes[1]], strconv.Itoa(counts[classes]))
		}
		return t
	}
	t := o.newTable(fmt.Sprintf("confusion matrix of %v", o.side.Setup), table.Column{Head: "class"})
	heads, names := slices.Clone(o.Classes), slices.Clone(o.Classes)
	for class := range o.Classes {
		if len(o.Classes) > mostNamed {
			heads[class] = strconv.Itoa(class + 1)
			names[class] = heads[class] + " " + names[class]
		}
		t.Columns = append(t.Columns, table.Column{Head: heads[class], Group: "taken for", Kind: table.Number})
	}
	for class, name := range names {
		cells := []string{name}
		for given := range o.Classes {
			cells = append(cells, strconv.Itoa(counts[[2]int{class, given}]))
		}
		t.Add(cells...)
	}
	return t
}

// largest lists the items whose amount is above 0, from the largest down. Equal
// amounts take turns by their gold values, so that one class does not fill a list.
func (o *outcome) largest(amounts []float64) []int {
	var items []int
	turns, seen := make([]int, len(amounts)), map[float64]int{}
	for i, amount := range amounts {
		if amount <= 0 {
			continue
		}
		items = append(items, i)
		if o.Gold != nil {
			turns[i] = seen[o.Gold[i]]
			seen[o.Gold[i]]++
		}
	}
	slices.SortStableFunc(items, func(a, b int) int { return cmp.Or(cmp.Compare(amounts[b], amounts[a]), turns[a]-turns[b]) })
	return items
}

// list has a row for each of the first items: its text, its gold value, and then further cells.
func (o *outcome) list(title string, items []int, most int, columns []table.Column, cells func(item int) []string) *table.Table {
	t := o.newTable(title, slices.Concat([]table.Column{prose("text")}, o.valueColumns("gold"), columns)...)
	for _, item := range items[:min(most, len(items))] {
		row := []string{o.text(item)}
		if o.Gold != nil {
			row = append(row, o.gold(item))
		}
		t.Add(append(row, cells(item)...)...)
	}
	if o.isRanked() {
		t.Notes = append(t.Notes, "A pair does badly if its cosine ranks it far from where its gold value does.")
	}
	return t
}

// valueColumns returns a column for gold or predicted values, or none if the items have only scores.
func (o *outcome) valueColumns(head string) []table.Column {
	switch {
	case o.Gold == nil:
		return nil
	case o.task.Links != nil:
		return []table.Column{prose(head)}
	}
	return []table.Column{{Head: head}}
}

// score shows an item's own score, or else its prediction.
func (o *outcome) score(item int) string {
	if scores := o.Scores[o.metric.Name]; scores != nil {
		return format.Score(o.metric.Percent).Plain(scores[item])
	}
	return o.prediction(item)
}

func (o *outcome) worst(most int) *table.Table {
	items, hasScores := o.largest(o.losses), o.Scores[o.metric.Name] != nil
	columns := o.valueColumns("predicted")
	if o.isRanked() {
		columns = o.valueColumns("cosine")
	}
	if hasScores {
		columns = append(columns, number(cmp.Or(o.metric.Title, o.metric.Name)))
	}
	t := o.list(fmt.Sprintf("worst items of %v", o.side.Setup), items, most, columns, func(item int) (cells []string) {
		if o.Gold != nil {
			cells = append(cells, o.prediction(item))
		}
		if hasScores {
			cells = append(cells, o.score(item))
		}
		return cells
	})
	switch {
	case o.task.Links != nil:
		t.Notes = append(t.Notes, "Gold is a query's most relevant document, and predicted is the one that ranked first.")
	case !o.isRanked() && !hasScores:
		t.Notes = append(t.Notes, fmt.Sprintf("%d of the %d items are wrong.", len(items), o.Len()))
	}
	return t
}

// against lists the items on which o does better than other, of those that both have.
func (o *outcome) against(other *outcome, most int) *table.Table {
	places := map[int]int{}
	for item := range other.Len() {
		places[other.number(item)] = item
	}
	gains, shared := make([]float64, o.Len()), 0
	for item := range gains {
		if place, ok := places[o.number(item)]; ok {
			gains[item] = other.losses[place] - o.losses[item]
			shared++
		}
	}
	items := o.largest(gains)
	title := fmt.Sprintf("where A, %v, does better than B, %v", o.side.Setup, other.side.Setup)
	t := o.list(title, items, most, []table.Column{{Head: "A"}, {Head: "B"}}, func(item int) []string {
		return []string{o.score(item), other.score(places[o.number(item)])}
	})
	t.Notes = append(t.Notes, fmt.Sprintf(`A does better on %d of the %d items. For a test, use "sentbench compare".`, len(items), shared))
	return t
}
