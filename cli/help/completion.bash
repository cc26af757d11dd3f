# shellcheck shell=bash
# Bash completion for `weft`. The build appends _weft_table, whose values are words or an @ACTION of compgen:
#   ['weft COMMAND']          its operands
#   ['weft COMMAND -']        its options
#   ['weft COMMAND OPTION']   that option's values, if it takes one

# _weft_offer VALUE-FROM-THE-TABLE WORD
_weft_offer() {
    if [[ $1 == @* ]]; then
        [[ $1 == @user ]] || compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -A "${1#@}" -- "$2")
    else
        mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
    fi
}

# Bash gives the word under the cursor as $2, and makes three words of --option=value.
# shellcheck disable=SC2154
_weft() {
    local current=${2-${COMP_WORDS[COMP_CWORD]}} key=weft option='' word
    ((COMP_CWORD < 2)) || key+=" ${COMP_WORDS[1]}"
    for word in "${COMP_WORDS[@]:2:COMP_CWORD > 2 ? COMP_CWORD - 2 : 0}"; do
        if [[ $option ]]; then
            [[ $word == = ]] || option=''
        elif [[ $word != - && ${_weft_table[$key $word]+takes a value} ]]; then
            option=$word
        elif [[ $word != -* && ${_weft_table[$key]-} == @command ]]; then
            # The rest of the line is that program's.
            _weft_offer @file "$current"
            return
        fi
    done
    [[ $option || $current != -* ]] || option=-
    _weft_offer "${_weft_table[$key${option:+ $option}]-}" "$current"
}

complete -F _weft weft
