# Prints what zsh offers at the end of the line $2, with the completions of the folder $1.
# It completes only at a terminal, so one is made, and the matches are caught on their way to it.
print -r -- "fpath=(${(q)1} \$fpath)"'
autoload compinit && compinit -u -d ~/dump
compadd() {
    local -a matches
    [[ $* == *-[OAD]\ * ]] || builtin compadd -O matches "$@"
    print -rl -- $matches >>~/offers
    builtin compadd "$@"
}
complete-and-leave() { zle complete-word; exit }
zle -N complete-and-leave
bindkey "\t" complete-and-leave' >~/.zshrc
: >~/offers
zmodload zsh/zpty
zpty shell timeout --foreground -s KILL 30 zsh -di
zpty -wn shell "$2"$'\t'
zpty -r shell >/dev/null
cat ~/offers
