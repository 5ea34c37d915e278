package kernel

// panel is how many rows of b a product takes at a time: few enough to stay in
// the second-level cache while every row of the other operand passes over them.
const panel = 96

// strip is how many columns of wider rows AddProduct takes at a time, for the same reason.
const strip = 640

// narrowPanel rows of b stay in the first-level cache. Dots takes so many at a time
// if a has more than fewRows, since it then passes over them repeatedly.
const narrowPanel, fewRows = 24, 4

// Dots sets dst[i*step+j] to the dot product of a's row i and b's row j.
func Dots(dst []float32, step int, a, b Rows) { dotsByPanel(dst, step, &a, &b, nil) }

func dotsByPanel(dst []float32, step int, a, b *Rows, queue *Prefetcher) {
	m, n := len(a.index), len(b.index)
	if m == 0 || n == 0 {
		return
	}
	if a.width != b.width || step < 0 || len(dst) < (m-1)*step+n {
		panic("kernel: shapes differ in Dots")
	}
	all, rows := b.index, panel
	if m > fewRows {
		rows = narrowPanel
	}
	for lo := 0; lo < n; lo += rows {
		b.index = all[lo:min(n, lo+rows)]
		dots(dst[lo:], step, a, b, queue)
	}
}

// AddProduct adds Σⱼ g[i*iStep+j*jStep]·bⱼ to each row cᵢ. Swapping the two
// steps transposes g. c may list a row twice, but no row of b.
func AddProduct(c Rows, g []float32, iStep, jStep int, b Rows) {
	product(&c, g, iStep, jStep, &b, false, nil)
}

// SetProduct is AddProduct on rows that start at zero. They must be distinct,
// and b must not be empty.
func SetProduct(c Rows, g []float32, iStep, jStep int, b Rows) {
	product(&c, g, iStep, jStep, &b, true, nil)
}

func product(c *Rows, g []float32, iStep, jStep int, b *Rows, replace bool, queue *Prefetcher) {
	m, n := len(c.index), len(b.index)
	if m == 0 || n == 0 && !replace {
		return
	}
	if n == 0 || c.width != b.width || iStep < 0 || jStep < 0 || len(g) <= (m-1)*iStep+(n-1)*jStep {
		panic("kernel: shapes differ in a product")
	}
	if c.width > strip && m > 1 {
		for lo := 0; lo < c.width; lo += strip {
			hi := min(c.width, lo+strip)
			cStrip, bStrip := c.Columns(lo, hi), b.Columns(lo, hi)
			product(&cStrip, g, iStep, jStep, &bStrip, replace, queue)
		}
		return
	}
	all := b.index
	for lo := 0; lo < n; lo += panel {
		b.index = all[lo:min(n, lo+panel)]
		addProduct(c, g[lo*jStep:], iStep, jStep, b, replace && lo == 0, queue)
	}
}
