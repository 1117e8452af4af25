# Sourced by ./run and ./test. `set_up NAME EXTRAS` makes .venv, unless it is up to date.
# What the tests need includes what playing needs, so either set-up makes ./run ready.

recipe() {
    echo "$root"
    cat "$root/pyproject.toml" "$root/requirements.txt"
}

set_up() {
    stamp="$root/.venv/ready-$1"
    if [ -x "$root/.venv/bin/python" ] && recipe | cmp -s - "$stamp"; then
        return
    fi
    if ! command -v python3 >/dev/null; then
        echo "blackjack: python3 is missing; install Python 3.10 or later" >&2
        exit 1
    fi
    recipe | python3 "$root/scripts/make_venv.py" "$1" "$2" >&2
}
