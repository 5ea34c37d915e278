package table

// The help of the flags that set [Options].
const (
	EncodingHelp   = "the encoding of your text files, such as windows-1252 or shift_jis (default UTF-8)"
	TextColumnHelp = "read a table, and take the texts from this column"
	SheetHelp      = "the `NAME` of the sheet to read, if a workbook has several with data"
)
