# shellcheck shell=bash
# Bash completion for reducebench. It reads --help, so it follows the program.

# The values of an option whose help is a plain list, such as "cuda or cpu (default: ...)".
_reducebench_values() {
    local program=$1 command=$2 option=$3
    if [[ $option == --strategies ]]; then
        "$program" list | awk '/^  [a-z]/ { print $1 }'
        return
    fi
    "$program" "$command" --help | sed -E -e "/^ +(-., )?$option /!d" -e "s/.*$option [^ ]+ +//" \
        -e 's/ \([^)]*\)//g' -e 's/,? or /, /' -e '/^[a-z0-9-]+(, [a-z0-9-]+)+$/!d' -e 's/,//g'
}

_reducebench() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} words head=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$(_reducebench_values "$program" "$command" "$previous")
        head=${word%"${word##*,}"}
    fi 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -P "$head" -W "${words-}" -- "${word#"$head"}")
}

complete -o default -F _reducebench reducebench
