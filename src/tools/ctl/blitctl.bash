# Bash completion for blitctl, which itself knows what may follow.

_blitctl() {
	local words=() joined=false word choice i
	# Bash has cut the words at each = and :, so join them again.
	for ((i = 1; i <= COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if ((i > 1)) && [[ $word == [=:] || $joined == true ]]; then
			words[-1]+=$word
		else
			words+=("$word")
		fi
		[[ $word == [=:] ]] && joined=true || joined=false
	done

	# Only the part after the last cut is replaced.
	local stays=${words[-1]%"${words[-1]##*[=:]}"}
	COMPREPLY=()
	while IFS= read -r choice; do
		printf -v choice %q "${choice#"$stays"}"
		COMPREPLY+=("$choice")
	done < <("$1" complete "${words[@]}" 2>/dev/null)
	if [[ ${COMPREPLY[0]-} == *= ]]; then
		compopt -o nospace 2>/dev/null
	fi
	return 0
}

complete -o default -F _blitctl blitctl
