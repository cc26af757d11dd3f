# The file system as a script sees it. It reads the user's files, but writes and deletes only in an overlay.
namespace eval files {
    variable overlay $::workspace/overlay
    variable start [pwd] folder [pwd]
    variable deleted {}
    # What may be written outside the working folder.
    variable outputs [lmap word $::arguments {
        if {![string match */* $word] || [catch {file normalize $word} path]} continue
        set path
    }]
    file mkdir $overlay$folder

    proc absolute {path} {
        variable folder
        variable overlay
        set path [file normalize [file join $folder $path]]
        expr {[is_within $path $overlay] ? [string range $path [string length $overlay] end] : $path}
    }

    proc is_within {path folder} {
        expr {[string first [string trimright $folder /]/ $path/] == 0}
    }

    proc shown {path} {
        variable start
        set path [absolute $path]
        expr {[is_within $path $start] ? [string range $path [string length $start/] end] : $path}
    }

    proc is_among {path folders} {
        foreach folder $folders {
            if {[is_within $path $folder]} {
                return 1
            }
        }
        return 0
    }

    proc readable {path} {
        variable overlay
        variable deleted
        set path [absolute $path]
        set is_own [expr {[file isfile $overlay$path] || ![file exists $path] || [is_among $path $deleted]}]
        expr {$is_own ? "$overlay$path" : $path}
    }

    proc writable {path} {
        variable overlay
        variable start
        variable outputs
        set path [absolute $path]
        # The last part may be a link too.
        set target [file dirname [file normalize $path/x]]
        if {$::mode eq "keep" && ![is_among $target [list $start {*}$outputs]]} {
            error "a script may write only in the working folder and to the paths among its arguments, not to $target"
        }
        file mkdir [file dirname $overlay$path]
        return $overlay$path
    }

    # For a result of package_xo, which may go anywhere unless it would replace a file of another kind.
    proc allow_output {path opening} {
        variable outputs
        if {![file exists [readable $path]] || [string match $opening [contents $path iso8859-1]]} {
            lappend outputs [absolute $path]
        } else {
            error "package_xo would overwrite $path, which is another kind of file"
        }
    }

    proc contents {path {encoding utf-8}} {
        set channel [open [readable $path]]
        fconfigure $channel -encoding $encoding
        return [read $channel][close $channel]
    }

    proc write {path text} {
        set channel [open [writable $path] w]
        puts -nonewline $channel $text
        close $channel
    }

    # The matches of a pattern, relative to `folder`.
    proc matches {folder pattern {types {}}} {
        variable overlay
        if {[file pathtype $pattern] eq "absolute"} {
            return [lmap tail [matches / [string trimleft $pattern /] $types] {string cat / $tail}]
        }
        set found {}
        foreach base [list [absolute $folder] $overlay[absolute $folder]] {
            foreach tail [glob -nocomplain -types $types -directory $base -tails -- $pattern] {
                if {[file exists [readable [file join $folder $tail]]]} {
                    lappend found $tail
                }
            }
        }
        lsort -unique $found
    }

    # All the files in a folder, or the one file.
    proc below {path {depth 16}} {
        if {![file isdirectory [readable $path]]} {
            return [list [absolute $path]]
        }
        concat {*}[lmap name [expr {$depth ? [matches $path *] : {}}] {below $path/$name [expr {$depth - 1}]}]
    }

    proc copy {from to} {
        if {![file exists [readable $from]]} {
            error "cannot copy $from: there is no such file"
        }
        set length [string length [absolute $from]]
        foreach path [below $from] {
            set source [readable $path]
            set target [writable $to[string range $path $length end]]
            if {$source ne $target} {
                file copy -force -- [file dirname [file normalize $source/x]] $target
                file attributes $target -permissions u+w
            }
        }
    }

    proc delete {path} {
        variable overlay
        variable deleted
        if {$path ne ""} {
            lappend deleted [absolute $path]
            file delete -force -- $overlay[absolute $path]
        }
    }

    # Copies the overlay into place. Nothing of the user's is ever deleted.
    proc keep {{path ""}} {
        variable overlay
        foreach name [glob -nocomplain -directory $overlay$path -tails * .*] {
            if {[file isfile $overlay$path/$name]} {
                file mkdir $path/
                file copy -force -- $overlay$path/$name $path/$name
            } elseif {$name ni {. ..}} {
                keep $path/$name
            }
        }
    }

    proc file_command {command args} {
        variable overlay
        set command [tcl::prefix match -message "file command" {
            copy delete dirname executable exists extension isdirectory isfile join mkdir mtime nativename normalize
            pathtype readable rename rootname separator size split tail type writable
        } $command]
        set paths [lsearch -all -inline -not -regexp $args {^-(force|-)$}]
        switch $command {
            dirname - extension - join - nativename - pathtype - rootname - separator - split - tail {
                file $command {*}$args
            }
            normalize {
                absolute {*}$args
            }
            mkdir {
                lmap path $paths {file mkdir $overlay[absolute $path]}
                return
            }
            delete {
                lmap path $paths {delete $path}
                return
            }
            copy - rename {
                set to [lindex $paths end]
                foreach from [lrange $paths 0 end-1] {
                    set target [expr {[file isdirectory [readable $to]] ? "$to/[file tail $from]" : $to}]
                    if {"-force" ni $args && [file exists [readable $target]]} {
                        error "cannot $command $from: $target exists, and there is no -force"
                    }
                    copy $from $target
                    if {$command eq "rename"} {
                        delete $from
                    }
                }
            }
            default {
                file $command [readable [lindex $args 0]]
            }
        }
    }
}

interp alias user file {} files::file_command

provide pwd {} {
    return $files::folder
}

provide cd {path} {
    if {![file isdirectory [files::readable $path]]} {
        error "cannot change to $path: there is no such folder"
    }
    file mkdir $files::overlay[set files::folder [files::absolute $path]]
}

provide glob args {
    set patterns [take_options [lsearch -all -inline -not -exact $args --] {directory path types}]
    if {[info exists option(join)]} {
        set patterns [list [file join {*}$patterns]]
    }
    if {[info exists option(path)]} {
        set patterns [lmap pattern $patterns {string cat $option(path) $pattern}]
    }
    set found {}
    foreach pattern $patterns {
        foreach name [files::matches [option_or directory .] $pattern [option_or types {}]] {
            set is_whole [expr {[info exists option(directory)] && ![info exists option(tails)]}]
            lappend found [expr {$is_whole ? [file join $option(directory) $name] : $name}]
        }
    }
    if {![llength $found] && [array names option noc*] eq ""} {
        error "no files match $patterns"
    }
    return $found
}

provide open {path {access r} args} {
    if {[string match |* $path]} {
        error "a script may start no program, so it cannot open $path"
    }
    set own [files::readable $path]
    if {$access ni {r rb RDONLY}} {
        if {[file isfile $own]} {
            files::copy $path $path
        }
        set own [files::writable $path]
    } elseif {![file isfile $own]} {
        error "cannot open $path: there is no such file"
    }
    set channel [open $own $access {*}$args]
    interp transfer {} $channel user
    return $channel
}

provide source args {
    set path [lindex [take_options $args encoding] 0]
    if {![file isfile [files::readable $path]]} {
        error "cannot read $path: there is no such file"
    }
    set is_wide [regexp {^\xff\xfe} [files::contents $path iso8859-1]]
    interp invokehidden user source -encoding [option_or encoding [expr {$is_wide ? "unicode" : "utf-8"}]] \
        [files::readable $path]
}

# The few programs that scripts run for want of knowing Tcl's own commands.
provide exec {program args} {
    set paths [lsearch -all -inline -not -glob $args -*]
    switch -- $program {
        pwd {return $files::folder}
        mkdir {files::file_command mkdir {*}$paths}
        rm {files::file_command delete {*}$paths}
        cp {files::file_command copy -force {*}$paths}
        mv {files::file_command rename -force {*}$paths}
        default {error "a script may start no program, so it cannot run $program"}
    }
}

provide fconfigure args {
    interp invokehidden user fconfigure {*}$args
}
