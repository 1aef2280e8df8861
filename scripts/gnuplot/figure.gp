# Usage: gnuplot -c figure.gp svg|png|pdf WIDTH HEIGHT
# Draws layers.tsv, in the current folder, as figure.svg, .png or .pdf. bench/report/draw/canvas.c writes
# that file: one block a layer, in pixels from the top left. Text arrives only as data.

format = ARG1
width = int(ARG2)
height = int(ARG3)

# Each terminal has its own units. These settings make the three look alike.
set encoding utf8
if (format eq "svg") {
    set terminal svg size width, height dynamic noenhanced rounded background "white"
    face = "sans-serif"; bold = " Bold"; font_unit = 1.0; line_unit = 1.0; mark_unit = 0.8
}
if (format eq "png") {
    set terminal pngcairo size 2 * width, 2 * height noenhanced rounded dashlength 1.8
    face = "sans"; bold = ":Bold"; font_unit = 1.5; line_unit = 2.0; mark_unit = 2.5
}
if (format eq "pdf") {
    set terminal pdfcairo size width / 96.0, height / 96.0 noenhanced rounded dashlength 1.8 \
        fontscale 1
    face = "sans"; bold = ":Bold"; font_unit = 0.5625; line_unit = 1.5; mark_unit = 0.94
}
set output "figure." . format

# In the order of rb_stroke, rb_font and rb_anchor.
array stroke_width[6] = [1.0, 1.2, 1.3, 1.6, 1.6, 2.6]
array stroke_dash[6] = [1, 1, 3, 2, 1, 1]
array font_size[5] = [18, 13, 13, 11.5, 10]
array font_weight[5] = [bold, bold, "", "", ""]
set dashtype 2 (7, 5)
set dashtype 3 (1, 5)
font_of(f) = sprintf("%s%s,%g", face, font_weight[f], font_size[f] * font_unit)
text_layer(f, anchor) = 8 + 3 * (f - 1) + anchor

set datafile separator tab
unset key
unset border
unset tics
set margins 0, 0, 0, 0
set xrange [0:width]
set yrange [height:0]
set style fill solid noborder

layers = "layers.tsv"
plot layers index 0 using 1:2:1:3:2:4:5 with boxxyerror linecolor rgb variable, \
    for [s = 1:6] layers index s using 1:2:3 with lines linecolor rgb variable \
        linewidth stroke_width[s] * line_unit dashtype stroke_dash[s], \
    layers index 7 using 1:2:($3 * mark_unit):4:5 with points \
        pointsize variable pointtype variable linecolor rgb variable linewidth 1.3 * line_unit, \
    for [f = 1:5] layers index text_layer(f, 0) using 1:2:3:4 with labels \
        left noenhanced font font_of(f) textcolor rgb variable, \
    for [f = 1:5] layers index text_layer(f, 1) using 1:2:3:4 with labels \
        center noenhanced font font_of(f) textcolor rgb variable, \
    for [f = 1:5] layers index text_layer(f, 2) using 1:2:3:4 with labels \
        right noenhanced font font_of(f) textcolor rgb variable
