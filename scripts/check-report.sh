#!/bin/sh
# Checks a drawn report with the programs that its readers use.
#
#   scripts/check-report.sh DIR [OUT]
#
# Fails if the page scrolls sideways or asks for anything, at desktop or phone
# width, or if a figure's font is not embedded. It also sets every table and
# figure in a two-column paper, and fails if that does not compile, if anything
# leaves the page, or if any text is under 7 pt. Screenshots and the paper go to
# OUT, by default a new temporary folder. Needs Chromium (or CHROMIUM=PATH),
# pdflatex and poppler's tools.
set -eu

die() { echo "check-report: $*" >&2; exit 2; }
failed=0
fail() { echo "FAIL $*" >&2; failed=1; }

[ $# -eq 1 ] || [ $# -eq 2 ] || die "usage: $0 DIR [OUT]"
[ -f "$1/index.html" ] || die "$1 has no index.html; draw it with: sentbench report $1"
dir=$(cd "$1" && pwd)
chromium=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || echo chromium)}
for program in "$chromium" pdflatex pdffonts pdftocairo pdftohtml; do
	command -v "$program" >/dev/null || die "$program is not on PATH (Debian: chromium texlive-latex-recommended poppler-utils)"
done
out=${2:-$(mktemp -d)}
mkdir -p "$out"
out=$(cd "$out" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

browse() {
	[ "$(id -u)" -ne 0 ] || set -- --no-sandbox "$@" # it will not start as root otherwise
	"$chromium" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
		--disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND' \
		--user-data-dir="$work/profile" --hide-scrollbars --virtual-time-budget=5000 "$@" \
		"file://$work/frame.html" 2>"$work/chromium.log" || { cat "$work/chromium.log" >&2; die "Chromium failed"; }
}

# A copy of the page, under a policy that blocks every request and reports it.
# It is measured with every folded table open.
{
	cat <<'PROBE'
<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<script>
let requests = 0;
addEventListener('securitypolicyviolation', () => requests++);
addEventListener('load', () => setTimeout(() => {
  const root = document.documentElement, height = root.scrollHeight, folded = document.querySelectorAll('details');
  const broken = [...document.images].filter(image => !image.naturalWidth).length;
  folded.forEach(details => details.open = true);
  parent.postMessage(['measured', root.scrollWidth - root.clientWidth, requests, broken, height].join(' '), '*');
  folded.forEach(details => details.open = false);
}, 200));
</script>
PROBE
	grep -v '^<meta http-equiv="Content-Security-Policy"' "$dir/index.html"
} >"$work/page.html"

# Chromium's windows cannot be as narrow as a phone, but a frame can.
frame() {
	cat >"$work/frame.html" <<FRAME
<!DOCTYPE html>
<script>addEventListener('message', event => document.title = event.data)</script>
<body style="margin:0"><iframe src="page.html" style="border:0;display:block" width="$1" height="$2"></iframe>
FRAME
}

check_page() {
	name=$1 width=$2
	frame "$width" 800
	measured=$(browse --dump-dom | sed -n 's/.*<title>measured \([0-9 ]*\)<.*/\1/p')
	[ -n "$measured" ] || die "Chromium did not measure the page"
	read -r overflow requests broken height <<MEASURED
$measured
MEASURED
	[ "$overflow" -eq 0 ] || fail "$name: the page is $overflow px wider than its window of $width px"
	[ "$requests" -eq 0 ] || fail "$name: requests made by the page: $requests"
	[ "$broken" -eq 0 ] || fail "$name: images that do not load: $broken"
	frame "$width" "$height"
	browse --window-size="$width,$height" --screenshot="$out/$name.png" >/dev/null
}
check_page desktop 1280
check_page phone 360

# The columns are 3.03 in wide, the narrowest of the usual styles. Superscripts are set at full size, so that they do not count.
tables=0
cp -R "$dir/tables" "$work/"
[ ! -d "$dir/figures" ] || cp -R "$dir/figures" "$work/"
{
	printf '%s\n' '\documentclass[twocolumn,a4paper]{article}\usepackage{array,booktabs,graphicx}' \
		'\pdfpagewidth=\paperwidth \pdfpageheight=\paperheight \textwidth=6.3in \columnsep=0.24in \textheight=9.7in \oddsidemargin=0in \topmargin=-0.5in' \
		'\DeclareMathSizes{10}{10}{10}{10}\DeclareMathSizes{9}{9}{9}{9}\DeclareMathSizes{8}{8}{8}{8}\begin{document}'
	for float in "$work"/figures/*.tex "$work"/tables/*.tex; do
		[ -f "$float" ] || continue
		printf '\\input{%s}\\clearpage\n' "${float#"$work"/}"
		case $float in "$work"/tables/*) tables=$((tables + 1)) ;; esac
	done
	printf '%s\n' '\end{document}'
} >"$work/paper.tex"
[ "$tables" -gt 0 ] || fail "$dir/tables has no LaTeX table"
if ! (cd "$work" && max_print_line=1000 pdflatex -interaction=nonstopmode -halt-on-error -file-line-error -no-shell-escape paper.tex >/dev/null); then
	fail "LaTeX: $(grep -E '^!|\.tex:[0-9]+:' "$work/paper.log" | head -n 1)"
else
	cp "$work/paper.pdf" "$out/"
	if grep -E 'Overfull|Float too large|Missing character' "$work/paper.log" >&2; then
		fail "LaTeX: a table or figure does not fit the page, or lost a character"
	fi
	# pdftohtml rounds sizes, so it measures a copy that is ten times as large. 7 of TeX's points are 6.97 of PostScript's.
	pdftocairo -pdf -expand -paperw 5953 -paperh 8419 "$work/paper.pdf" "$work/large.pdf"
	small=$(pdftohtml -xml -stdout -i -zoom 2 "$work/large.pdf" | awk -F'"' '
		/^<page / { page = $2 }
		/<fontspec / { size[$2] = $4 }
		/^<text / { texts++; if (size[$10] < 139 && !seen[page]++) printf " %.2f pt on page %d;", size[$10] / 20, page }
		END { if (!texts) printf " no text was measured" }')
	[ -z "$small" ] || fail "LaTeX: text under 7 pt in $out/paper.pdf:$small"
fi

figures=0
for figure in "$dir"/figures/*.pdf; do
	[ -f "$figure" ] || continue
	figures=$((figures + 1))
	pdffonts "$figure" | awk 'NR > 2 { fonts++; if ($(NF - 4) != "yes") missing++ } END { exit !fonts || missing }' ||
		fail "$figure: a font is not embedded"
done

[ "$failed" -eq 0 ] && echo "ok: the page at 2 widths, $tables LaTeX tables, $figures PDF figures, no text under 7 pt"
echo "screenshots and the paper: $out"
exit "$failed"
