# Runs mem with these arguments: the one on PATH, or else the one that last ran `mem init`.
# Every hook passes through here, so until then there are only builtins.
command -v mem >/dev/null && exec mem "$@"
read -r program 2>/dev/null <"${MEM_HOME:-$HOME/.mem}/program"
[ -x "$program" ] && exec "$program" "$@"

missing="mem's plugin cannot find the program mem. In a clone of its repository, run \`cargo install --locked --path mem-cli\`, or unpack a release archive. Then run \`mem init\` once, and start a new session."
if [ "$1" != hook ]; then
  echo "$missing" >&2
  exit 1
fi
case $(cat) in
  *'"hook_event_name":"SessionStart"'*) printf '{"systemMessage":"%s"}\n' "$missing" ;;
esac
