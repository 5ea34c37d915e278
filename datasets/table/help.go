package table

// The help of the flags that set [Options].
const (
	EncodingHelp   = "the encoding of your text files, such as windows-1252 or shift_jis (default UTF-8)"
	TextColumnHelp = "read a table, and take the texts from this column"
)
