#!/bin/sh
# Makes the pictures in this folder with the `wirebird` on PATH. The screens are taken in kitty on a virtual display.
# On Debian it needs: python3 xvfb xauth kitty fonts-dejavu-core xdotool imagemagick optipng
set -eu

# The script runs itself again inside the virtual display.
if [ "${1-}" != --on-display ]; then
    exec xvfb-run -a -s '-screen 0 1280x800x24 -nocursor' sh "$0" --on-display
fi

screens=$(cd "$(dirname "$0")" && pwd)
models=$(mktemp -d)
trap 'rm -r "$models"' EXIT
cd "$models"
python3 "$screens/models.py"
unset NO_COLOR TMUX

# Usage: photograph NAME KEYS ARGUMENT...
# Runs wirebird with the arguments, presses the keys, and saves the window as NAME.png.
photograph() {
    name=$1
    keys=$2
    shift 2
    LANG=C.UTF-8 LIBGL_ALWAYS_SOFTWARE=1 kitty --config "$screens/kitty.conf" --title "$name" wirebird "$@" &
    terminal=$!
    window=$(timeout 30 xdotool search --sync --onlyvisible --name "^$name\$")
    xdotool windowfocus --sync "$window"
    sleep 4
    for key in $keys; do
        xdotool key "$key"
        sleep 0.1
    done
    sleep 3
    import -window "$window" -strip +dither -colors 255 "PNG8:$screens/$name.png"
    kill "$terminal"
    wait "$terminal" || true
    optipng -quiet -o5 "$screens/$name.png"
}

# These keys pick two bolt holes with the measuring cursor, and leave it on a third.
first_hole='Down Down Down shift+Left Left Left Return'
second_hole='shift+Right shift+Right shift+Right Right Right Return'
third_hole='Up Up Up Up shift+Right Right Right'
photograph part "m $first_hole $second_hole $third_hole" flange.stl --dimensions --spin 0 --pitch 30
photograph scan '' village.ply
photograph simulation '' pipe.vtk --section y --yaw -38 --pitch 15
photograph robot 'i' arm.urdf --color-by part --yaw 55 \
    --joint shoulder=-25deg --joint elbow=100deg --joint wrist=45deg
photograph explain '' --explain=dots --paused --start 165 --pitch 25 --zoom 1.15

for style in wire hidden outline solid; do
    wirebird render flange.stl --style "$style" --pitch 30 --zoom 0.9 --resolution 240x180 -o "$screens/$style.png"
done
