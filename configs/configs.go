// Package configs embeds the built-in studies and profiles.
package configs

import "embed"

// FS holds the folders studies and profiles. Each file is named, so that a
// user's own file in one of them stays out of the binary.
//
//go:embed profiles/ci.yaml profiles/demo.yaml profiles/paper.yaml profiles/sample.yaml profiles/standard.yaml
//go:embed studies/arguments.yaml studies/arora.yaml studies/bound.yaml studies/matrices.yaml studies/scale.yaml
//go:embed studies/sts.yaml studies/transfer.yaml studies/transfer-extended.yaml studies/words.yaml
var FS embed.FS
