package template

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
)

// grammar has the ways to write each <symbol>, with ¦ between them. Those before ‖ end the recursion, and those
// after ¶ are for Ansible's engine only. It is mostly well typed, or nearly all that it makes would be errors.
// It keeps away from the known differences that the manual lists.
var grammar = map[string]string{
	"int": `0¦1¦2¦3¦7¦-1¦-4¦10¦255¦port¦numbers[0]¦sizes.small‖(<int> + <int>)¦(<int> - <int>)¦<int> * <int>¦(<int> // <int>)¦(<int> % <int>)¦(<small> ** <small>)¦` +
		`(<list> | length)¦(<text> | length)¦(<any> | int)¦(<ints> | sum)¦(<int> | abs)¦<text>.count(<piece>)¦<text>.find(<piece>, <offset>)¦<text>.rfind(<piece>)¦` +
		`(<int> | round(<offset>))¦(<text> | wordcount)¦(<ints> | max | default(0))¦(<int> if <bool> else <int>)¦(<int> * 2 ** 70 % <int>)`,
	"small":  `0¦1¦2¦3¦5`,
	"width":  `1¦3¦4¦8¦13¦30`,
	"offset": `0¦1¦2¦-1¦-2¦9`,
	"float": `0.5¦2.5¦-1.25¦0.1¦3.14159¦1e-5¦123456.789¦2.675¦1e16¦half‖(<number> / <number>)¦(<float> * <number>)¦(<float> + <number>)¦(<number> - <float>)¦(<float> // <number>)¦` +
		`(<number> % <float>)¦(<float> | round(<offset>))¦(<number> | round(<small>, 'ceil'))¦(<number> | round(<offset>, 'floor'))¦(<any> | float)¦((<float> | abs) ** <offset>)¦` +
		`((<number> | abs) ** half)¶(<number> | abs | log)¦(<number> | abs | log(10))¦(<number> | abs | pow(<float>))`,
	"number": `<int>¦<float>`,
	"piece":  `'a'¦' '¦'e'¦'-'¦'ab'¦','¦'\n'¦'é'¦'l'`,
	"text": `name¦wide¦prose¦lines¦empty¦''¦'a,b, c'¦' Ab-ab '¦"it's <b>"¦'12'¦'1.50'¦'x: y #z'¦'a\tb\n'¦'/etc/a.conf'¦'- "q"'¦hosts[1]¦<piece>‖(<any> ~ <any>)¦(<text> + <text>)¦(<text> * <small>)¦` +
		`(<any> | <totext>)¦(<text> | <totext>)¦<text>.<method>¦<text>[<offset>:]¦<text>[<offset>:<offset>]¦<text>[::<offset>]¦(<list> | join(<piece>))¦(<text> | indent(<small>, <bool>, <bool>))¦` +
		`(<text> | wordwrap(<width>, <bool>, '/', <truth>))¦(<text> | truncate(<width>, <bool>, '..', <small>))¦(<text> | replace(<piece>, <any>))¦(<text> | reverse)¦(<number> | filesizeformat)¦` +
		`('%<flags><digits><places>s' % (<any>,))¦('%<flags><digits><places><verb>' % <number>)¦'{:<align><digits><places><type>}'.format(<number>)¦'{:<align><digits><places>}'.format(<text>)¦` +
		`(<any> | tojson)¦(<map> | tojson(<small>))¦(<text> or <text>)¦(nope | default(<text>))¶(<text> | regex_replace('<pattern>', '<replacement>'))¦(<text> | to_uuid)¦(<text> | urlencode | urldecode)¦(<number> | human_readable)¦(<text> | regex_replace('(<pattern>)', '[\\1]', <bool>, <bool>))¦` +
		`(<any> | to_json)¦(<any> | to_nice_json)¦(<any> | to_yaml)¦(<map> | to_nice_yaml)¦(<list> | to_nice_yaml(indent=<small>, width=<width>))¦(<text> | comment)¦(<any> | quote)¦(<text> | basename)¦` +
		`(<text> | dirname)¦(<text> | regex_escape)¦(<text> | b64encode)¦(<bool> | ternary(<text>, <text>))`,
	"totext": `string¦upper¦lower¦title¦capitalize¦trim¦center(<width>)¦e¦striptags¦urlencode¦pprint¦forceescape¦urlize`,
	"method": `upper()¦lower()¦title()¦capitalize()¦swapcase()¦strip()¦lstrip(<piece>)¦rstrip(<piece>)¦zfill(<width>)¦center(<width>, '*')¦ljust(<width>)¦replace(<piece>, <piece>, <offset>)¦` +
		`removeprefix(<piece>)¦join(<texts>)`,
	"flags": `¦¦-¦0¦+¦ ¦-0¦+0`, "digits": `¦¦3¦9`, "places": `¦¦.0¦.2¦.5`, "verb": `d¦f¦e¦g¦x¦o¦G`, "align": `¦¦>¦*<¦^¦0¦+¦=`, "type": `¦¦d¦f¦g¦e¦x¦%`,
	"pattern":     `a¦e¦.¦\\w¦\\s¦\\d¦[a-e]¦[^a ]¦\\W¦l‖<pattern><pattern>¦(?:<pattern>)+¦(?:<pattern>)*¦(?:<pattern>)?¦(?:<pattern>|<pattern>)¦^<pattern>¦<pattern>$¦\\b<pattern>¦.*¦.+?`,
	"replacement": `¦-¦<\\g<0>>¦\\n`,
	"truth":       `true¦false`,
	"bool": `true¦false¦flags.tls‖(<number> <order> <number>)¦(<text> <order> <text>)¦(<any> == <any>)¦(<any> != <any>)¦(<ints> <order> <ints>)¦(<int> < <int> <= <int>)¦(not <any>)¦(<bool> and <bool>)¦` +
		`(<bool> or <bool>)¦(<any> in <list>)¦(<piece> not in <text>)¦(<text> in <map>)¦(<any> is <test>)¦(<int> is odd)¦<text>.startswith(<piece>, <offset>)¦<text>.endswith(<piece>)¦<text>.<is>()¶` +
		`(<any> | bool)¦(<text> is search('<pattern>'))¦(<text> is match('<pattern>'))¦(<text> is version(<text>, '<order>'))¦(<list> is any)¦(<ints> is subset(<ints>))`,
	"order": `<¦<=¦>¦>=`,
	"test":  `string¦number¦mapping¦sequence¦iterable¦none¦defined¦integer¦float¦boolean¦lower¦upper¦true¦escaped`,
	"is":    `isdigit¦isalpha¦isalnum¦islower¦isupper¦istitle¦isspace`,
	"ints": `numbers¦[]¦[1, 1, 0]¦nested.a.b‖[<int>, <int>]¦(range(<offset>, <width>, <offset>) | list)¦(<ints> + <ints>)¦(<ints> | sort(<bool>))¦(<ints> | select('odd') | list)¦` +
		`(<ints> | reject('gt', <int>) | list)¦(<texts> | map('length') | list)¦<ints>[<offset>:<offset>:<offset>]¦(users | map(attribute='uid') | list)¶(<ints> | union(<ints>))¦(<ints> | symmetric_difference(<ints>))¦[<width> | random(seed=<text>)]¦(<ints> | shuffle(seed=<text> ~ 'x'))¦(<ints> | difference(<ints>))`,
	"texts": `hosts¦pair¦[]‖[<text>, <text>]¦<text>.split()¦<text>.split(<piece>, <offset>)¦<text>.rsplit(<piece>, <offset>)¦<text>.rsplit(none, <offset>)¦<text>.splitlines()¦(<texts> | sort(<bool>, <bool>))¦` +
		`(<texts> | unique | list)¦(<list> | map('string') | list)¦(<map> | list)¦(<texts> | reverse | list)¶(<text> | regex_findall('<pattern>'))¦(<texts> | intersect(<texts>))`,
	"list": `<ints>¦<texts>¦users[:1]‖<ints>¦<texts>¦[<any>, <any>]¦(<any>, <any>)¦(<list> | batch(<width>, <any>) | list)¦(<list> | slice(<small>) | list)¦(<map> | dictsort)¦(<map>.items() | list)¦(<map>.values() | list)¦` +
		`(<list> | select | list)¦(<list> * <small>)¦(<texts> | groupby('0'))¶(<list> | flatten)¦(<list> | zip(<list>))¦(<list> | zip_longest(<list>))¦(nope | default(hosts) | default(pair))¦(<map> | dict2items)¦(<list> | unique)¦(<list> | to_json | from_json)¦(<list> | to_nice_yaml | from_yaml)`,
	"map": `sizes¦flags¦nested¦{}¦users[1]‖{<text>: <any>}¦{'b': <any>, 'A': <any>, <piece>: <any>}¦dict(<map>, z=<any>)¶(<map> | combine(<map>))¦(users | rekey_on_member('name'))¦(<map> | combine(<map>, recursive=true, list_merge='append'))`,
	"any": `<int>¦<float>¦<text>¦<bool>¦none¦<list>¦<map>¦<text>¦<local>‖<int>¦<text>¦<list>¦<map>¦<float>¦<bool>¦(<list> | first | default('-'))¦<map>.get(<text>, <any>)¦(<any> and <any>)¦(<any> | default(<any>, true))`,

	"local": `(x | default('-'))¦(y | default(0))¦(n | default(''))¦ns.v`,
	"name":  `x¦y¦n¦port¦half`,
	"space": `¦¦ ¦\n¦  \n ¦\n\n¦\t¦a¦ b\n`,
	"(":     `<space>{% ¦<space>{% ¦<space>{%- ¦<space>{%+ `,
	")":     ` %}<space>¦ %}<space>¦ -%}<space>¦ +%}<space>`,
	"body":  `<tag>¦<tag>¦<tag><tag>`,
	"tag": `{{ <any> }}¦{{ <local> }}¦<space>{{- <text> -}}<space>¦<(>set <name> = <number><)>¦<(>set ns.v = (ns.v ~ <local>)[-9:]<)>¦<space>{# c #}<space>¦<(>include 'part'<)>‖{{ <any> }}¦` +
		`<(>if <any><)><body><(>endif<)>¦<(>if <bool><)><body><(>elif <local><)><body><(>else<)><body><(>endif<)>¦<(>for <name> in <ints><)><body><looping><(>endfor<)>¦` +
		`<(>for n in <ints> if n is odd or ns.v | length < 2<)><looping><body><(>else<)><body><(>endfor<)>¦<(>for x, y in <map>.items()<)><body><(>endfor<)>¦` +
		`{% set odd = <ints> | select('odd') %}{% if odd %}{{ odd | join }}{% endif %}¦<(>with <name> = <int><)><body><(>endwith<)>¦<(>set y<)><body><(>endset<)>¦<(>filter upper<)><body><(>endfilter<)>¦<(>raw %} {{ x }}<(>endraw<)>¦` +
		`<(>macro m(x, y=<any>)<)><body><(>endmacro<)><tag>{{ m(<any>) }}¦<(>macro c()<)>[{{ caller(<int>) }}]<(>endmacro<)><(>call(n) c()<)><body><(>endcall<)>`,
	"looping":  `¦{{ loop.index }}¦{{ loop.last }}¦{{ loop.revindex }}¦{{ loop.nextitem | default('$') }}¦{% if <bool> %}{% break %}{% endif %}¦{% if <bool> %}{% continue %}{% endif %}`,
	"template": `{{ <any> }}¦{{ <text> }}¦{{ <text> }}¦<body><space>¦<body><body>`,
}

var symbol = regexp.MustCompile(`<([a-z]+|[()])>`)

type generator struct {
	*rand.Rand
	ansible bool
}

func newGenerator(seed int, engine string) generator {
	return generator{rand.New(rand.NewPCG(uint64(seed), uint64(len(engine)))), engine == "ansible"}
}

func (g generator) template() string {
	text := "{% set ns = namespace(v='') %}" + g.expand("<template>", 4)
	if g.ansible && g.IntN(4) == 0 {
		return "#jinja2: lstrip_blocks: True, trim_blocks: " + []string{"True", "False"}[g.IntN(2)] + "\n" + text
	}
	return text
}

func (g generator) expand(text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(written string) string {
		rule, ok := grammar[written[1:len(written)-1]]
		if !ok {
			return written
		}
		if written == "<space>" {
			rule = strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(rule)
		}
		leaves, branches, recursive := strings.Cut(rule, "‖")
		if !recursive {
			return g.expand(g.pick(leaves), depth)
		} else if depth <= 0 || g.IntN(5) == 0 {
			return g.expand(g.pick(leaves), depth-2)
		}
		common, ansibles, hasMore := strings.Cut(branches, "¶")
		if g.ansible && hasMore && g.IntN(2) == 0 {
			return g.expand(g.pick(ansibles), depth-1)
		}
		return g.expand(g.pick(common), depth-1)
	})
}

func (g generator) pick(ways string) string {
	all := strings.Split(ways, "¦")
	return all[g.IntN(len(all))]
}

var (
	oddments = `none¦true¦0¦1¦2¦-1¦1.5¦''¦'a'¦'1'¦'a b/c.d'¦'name'¦'upper'¦[]¦[1, 2]¦['b', 'a']¦[[1, 2]]¦[none]¦(1, 'a')¦{}¦{'a': 1}¦users¦range(2)¦sizes.keys()¦nope¦[nope]¦('a' if false)¦('<' | safe)`
	methods  = `append capitalize center copy count endswith extend find format get index insert isdigit items join keys ljust lstrip partition pop remove
		removeprefix replace rsplit setdefault sort split splitlines startswith strip title update values zfill`
)

// misuse applies any filter, test, method or operator to values of any type.
func (g generator) misuse() string {
	in, args := g.pick(oddments), make([]string, []int{0, 0, 1, 1, 1, 2, 2, 3}[g.IntN(8)])
	for i := range args {
		args[i] = g.pick(oddments)
	}
	among := func(names []string) string { return names[g.IntN(len(names))] + "(" + strings.Join(args, ", ") + ")" }
	switch n := g.IntN(10); {
	case n < 6:
		return "{{ " + in + " | " + among(builtin.Filters.Names()) + " }}"
	case n < 8:
		return "{{ " + in + " is " + among(builtin.Tests.Names()) + " }}"
	case n < 9:
		return "{{ (" + in + ")." + among(strings.Fields(methods)) + " }}"
	}
	return "{% set x = " + in + " %}{{ x " + g.pick(`+¦-¦*¦/¦//¦%¦**¦~¦==¦<¦in¦and¦or`) + " " + g.pick(oddments) + " }}"
}
