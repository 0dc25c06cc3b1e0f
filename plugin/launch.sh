# Runs mem with these arguments: the one that last ran `mem init`, or else the one on PATH, which
# may be npm's slow wrapper.
# Every hook passes through here, so until then there are only builtins.
read -r program 2>/dev/null <"${MEM_HOME:-$HOME/.mem}/program"
[ -x "$program" ] && exec "$program" "$@"
command -v mem >/dev/null && exec mem "$@"

if [ "$1" = hook ]; then
  case $(cat) in
    # Cursor may block a call whose hook prints no JSON.
    *'"cursor_version"'*) echo '{}' ;;
    *'"hook_event_name":"SessionStart"'*) cat "${0%/*}/missing.json" ;;
  esac
  exit 0
fi

# A server with no tools. Claude Code would not try one that failed again in the next session.
while read -r request; do
  id=$(printf '%s\n' "$request" | sed -nE 's/.*"id":("[^"]*"|[0-9]+).*/\1/p')
  case $request in
    *'"method":"initialize"'*)
      answer='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"mem","version":"0"}}' ;;
    *) answer='"error":{"code":-32601,"message":"the program mem is missing"}' ;;
  esac
  [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
done
