package kernel

// Series repeats a small product. Each operand is cut into Blocks equal blocks,
// and only blocks with the same number meet.
type Series struct {
	Blocks int
	// Prefetcher may be nil.
	Prefetcher *Prefetcher
}

// Coefficients locates the factor of b's row j in c's row i, within block k, at
// Values[k*BlockStep+i*IStep+j*JStep].
type Coefficients struct {
	Values                  []float32
	BlockStep, IStep, JStep int
	// Bands, unless it is nil, limits each row i of a block to a range of j.
	Bands []Band
}

// Band is a range of indices that is not empty.
type Band struct{ Lo, Hi int32 }

// Transposed swaps the roles of i and j, and drops the bands.
func (g Coefficients) Transposed() Coefficients {
	return Coefficients{Values: g.Values, BlockStep: g.BlockStep, IStep: g.JStep, JStep: g.IStep}
}

// Within returns the coefficients with the given bands.
func (g Coefficients) Within(bands []Band) Coefficients {
	g.Bands = bands
	return g
}

// Dots sets dst[i*step+j] to the dot product of a's row i and row j of the same block of b.
func (s Series) Dots(dst []float32, step int, a, b Rows) {
	aAll, bAll := a.index, b.index
	m, n := s.blockLength(aAll), s.blockLength(bAll)
	for k := range s.Blocks {
		a.index, b.index = aAll[k*m:][:m], bAll[k*n:][:n]
		dotsByPanel(dst[k*m*step:], step, &a, &b, s.Prefetcher)
	}
}

// AddProduct calls the function of that name on each block.
func (s Series) AddProduct(c Rows, g Coefficients, b Rows) { s.product(&c, &g, &b, false) }

// SetProduct calls the function of that name on each block.
func (s Series) SetProduct(c Rows, g Coefficients, b Rows) { s.product(&c, &g, &b, true) }

func (s Series) product(c *Rows, g *Coefficients, b *Rows, replace bool) {
	cAll, bAll := c.index, b.index
	m, n := s.blockLength(cAll), s.blockLength(bAll)
	if m == 0 {
		return
	}
	if g.Bands != nil {
		s.checkBands(c, g, b)
	}
	for k := range s.Blocks {
		c.index, b.index = cAll[k*m:][:m], bAll[k*n:][:n]
		if values := g.Values[k*g.BlockStep:]; g.Bands != nil {
			bandProduct(c, values, g.IStep, g.JStep, b, replace, s.Prefetcher, g.Bands)
		} else {
			product(c, values, g.IStep, g.JStep, b, replace, s.Prefetcher)
		}
	}
}

func (s Series) checkBands(c *Rows, g *Coefficients, b *Rows) {
	m, n := s.blockLength(c.index), s.blockLength(b.index)
	last := (s.Blocks-1)*g.BlockStep + (m-1)*g.IStep + (n-1)*g.JStep
	if len(g.Bands) != m || c.width != b.width || min(g.BlockStep, g.IStep, g.JStep) < 0 || len(g.Values) <= last {
		panic("kernel: shapes differ in a product")
	}
	for _, band := range g.Bands {
		if band.Lo < 0 || band.Lo >= band.Hi || int(band.Hi) > n {
			panic("kernel: band out of range")
		}
	}
}

// bandProductByRow serves the processors that have no kernel for bands.
func bandProductByRow(c *Rows, g []float32, iStep, jStep int, b *Rows, replace bool, queue *Prefetcher, bands []Band) {
	for i, band := range bands {
		row, terms := c.Slice(i, i+1), b.Slice(int(band.Lo), int(band.Hi))
		addProduct(&row, g[i*iStep+int(band.Lo)*jStep:], 0, jStep, &terms, replace, queue)
	}
}

func (s Series) blockLength(index []int32) int {
	if len(index)%s.Blocks != 0 {
		panic("kernel: blocks differ in length")
	}
	return len(index) / s.Blocks
}
