# Read in place of ~/.bashrc. Works with bash 3.2.

if $__bottega_login; then
	[ -r /etc/profile ] && . /etc/profile
	for __bottega_profile in ~/.bash_profile ~/.bash_login ~/.profile; do
		[ -r "$__bottega_profile" ] && { . "$__bottega_profile"; break; }
	done
elif [ -r ~/.bashrc ]; then
	. ~/.bashrc
fi
unset __bottega_login __bottega_profile

__bottega_mark() {
	local text=${2:0:4000}
	text=${text//\%/%25}
	text=${text//$'\n'/%0A}
	builtin printf '\033]@PREFIX@%s;%s\007' "$1" "${text//[[:cntrl:]]/ }"
}

__bottega_command() {
	__bottega_mark history "$(HISTTIMEFORMAT= builtin history 1)"
}

# Runs first, and hands the exit code on to the user's own prompt command.
__bottega_prompt() {
	local code=$? dir=$PWD
	[ -z "${MSYSTEM-}" ] || dir=$(builtin pwd -W 2>/dev/null || builtin pwd) # Git Bash: C:/shop, and not /c/shop
	__bottega_mark prompt "$code;$dir"
	return $code
}

# Runs last, since prompt themes set PS0 afresh.
__bottega_arm() {
	local code=$?
	__bottega_armed=1
	if shopt -q promptvars && [[ ${PS0-} != *__bottega_command* ]]; then
		PS0=${PS0-}'$(__bottega_command)'
	fi
	return $code
}

PROMPT_COMMAND=$'__bottega_prompt\n'${PROMPT_COMMAND-}$'\n__bottega_arm'
export -n PROMPT_COMMAND PS0

# PS0 came with bash 4.4.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)) && [ -z "$(trap -p DEBUG)" ]; then
	__bottega_debug() {
		# The trap also runs in functions, and in the substitutions of a prompt.
		if [[ -n ${__bottega_armed-} && -z ${COMP_LINE-} && ${#FUNCNAME[@]} -le 1 && ($BASH_SUBSHELL == 0 || -t 1) ]]; then
			__bottega_armed=
			[[ $BASH_COMMAND == __bottega_prompt ]] || __bottega_command
		fi
	}
	trap '__bottega_debug "$_"' DEBUG
	set -o functrace # or a command in brackets would go unseen
fi
