package word2vec

import "sentbench/internal/kernel"

func constantRow(length int, value float32) *kernel.Matrix {
	row := kernel.NewPacked(1, length)
	for i := range length {
		row.Data[i] = value
	}
	return row
}

// blocksOf reads each of a matrix's blocks of rows as the coefficients of a product.
func blocksOf(m *kernel.Matrix, blockRows int) kernel.Coefficients {
	return kernel.Coefficients{Values: m.Data, BlockStep: blockRows * m.Stride, IStep: m.Stride, JStep: 1}
}

// columnsOf reads each block of values as a column of coefficients, for a product with one row.
func columnsOf(values []float32, blockLength int) kernel.Coefficients {
	return kernel.Coefficients{Values: values, BlockStep: blockLength, IStep: 1}
}

// allOnes makes a product add up rows.
var allOnes = kernel.Coefficients{Values: []float32{1}}
