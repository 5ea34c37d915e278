package records

// DecodeItems lets the fuzz test reach past the digests, which would stop every mutation.
var DecodeItems = decodeItems
