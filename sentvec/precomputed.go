package sentvec

// Precomputed stands in a method's name for vectors that another model has made,
// as in "precomputed+pcr". That may be shortened to "+pcr".
const Precomputed = "precomputed"

// precomputed is not registered, since it encodes nothing.
var precomputed = &entry{Info: Info{Name: Precomputed, File: "sentvec/precomputed.go"}}

// IsPrecomputed reports whether the method has no encoder, so that only [Method.PostProcess] applies.
func (m *Method) IsPrecomputed() bool { return m.encoder == precomputed }
