#include "ulpgauge/report/page/templates.hpp"

namespace ulpgauge::report {

std::string_view html_template() {
  return R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Floating-point tolerances: an ulpgauge report</title>
<style>{{style}}</style>
</head>
<body>
<header>
<h1>Floating-point tolerances</h1>
<p class="lead">{{overview}}</p>
<nav>{{#any_brackets}}<a href="#_bounds">Proved bounds</a>{{/any_brackets}}
<a href="#_findings">Findings</a>
{{#any_statements}}<a href="#_statements">Statements</a>{{/any_statements}}
<a href="#_tolerances">Which tolerance?</a> <a href="#_verdicts">Verdicts</a>
<a href="#_experiments">Experiments</a> <a href="#_method">Method</a></nav>
</header>
<main>

{{#any_brackets}}
<h2 id="_bounds">Proved bounds, and how tight they are</h2>
<p>Errors are in ulps: multiples of eps × base. No input of the linked experiment's domain exceeds
the bound, and one reaches the witness. At a ratio of 1 the bound cannot be improved.</p>
<table class="brackets">
<thead><tr><th>Kernel</th><th>Base</th><th>Proved</th><th>Witness</th><th>Ratio</th><th>By</th></tr></thead>
{{#brackets}}
<tr><td><a href="#{{anchor}}">{{kernel}}</a> <small>{{format}}</small></td>
<td>{{measure}}{{#error}} for {{error}}{{/error}}{{#outputs}} in {{outputs}}{{/outputs}}</td>
<td>{{bound}}</td><td>{{witness}}</td><td><b>{{ratio}}</b></td><td>{{prover}}</td></tr>
{{/brackets}}
</table>
{{/any_brackets}}

<h2 id="_findings">Findings</h2>
{{#highlights}}
<h3>{{heading}}</h3>
<ul>{{#items}}<li><a href="#{{anchor}}">{{name}}</a>{{#words}} — {{words}}{{/words}}</li>{{/items}}</ul>
{{#any_rest}}
<details><summary>{{more}}</summary>
<ul>{{#rest}}<li><a href="#{{anchor}}">{{name}}</a> — {{words}}</li>{{/rest}}</ul></details>
{{/any_rest}}
{{/highlights}}
{{^highlights}}<p>No claim was refuted.</p>{{/highlights}}

{{#any_statements}}
<h2 id="_statements">Statements</h2>
<table class="prose statements">
<thead><tr><th>Statement</th><th>Verdict</th><th>Evidence</th></tr></thead>
{{#statements}}
<tr><td><a href="#{{anchor}}"><b>{{name}}</b></a> <small>{{id}}</small><br>{{words}}</td>
<td><span class="badge {{tone}}">{{verdict}}</span></td>
<td><ul class="plain">{{#evidence}}<li><a href="#{{anchor}}">{{name}}</a>, {{words}}</li>{{/evidence}}</ul></td></tr>
{{/statements}}
</table>
{{/any_statements}}

<h2 id="_tolerances">Which tolerance, and why?</h2>
<p>“K ulps of a base” is K × eps × base. Each tolerance is for one result against the exact value, on
the inputs shown; between two computed results, allow the sum of theirs. Open a kernel for the
reasons, and for code to paste.</p>
{{#advice}}
<details class="card kernel"><summary><b>{{kernel}}</b><span class="lines">{{#headlines}}
<span>{{formula}} <span class="badge {{tone}}">{{tone}}</span> <small>worst seen {{seen}}; {{format}}</small></span>
{{/headlines}}{{#lack}}<span>{{instead}}</span>{{/lack}}</span></summary>
{{#lack}}<p>{{words}} See <a href="#{{anchor}}">{{name}}</a>.</p>{{/lack}}
{{#answers}}
<div class="case"><p>In {{format}}: <b>{{formula}}</b>{{#error}} for {{error}}{{/error}}{{#outputs}} in {{outputs}}{{/outputs}}.
{{words}} See <a href="#{{anchor}}">{{name}}</a>.{{#domain}} Inputs: {{domain}}.{{/domain}}</p>
<ul>{{#notes}}<li>{{words}} (<a href="#{{anchor}}">{{name}}</a>).</li>{{/notes}}</ul>
{{#code}}
<details><summary>Code for {{format}}</summary>
<dl>{{#snippets}}<dt>{{language}}</dt><dd>{{snippet}}</dd>{{/snippets}}</dl></details>
{{/code}}
</div>
{{/answers}}
</details>
{{/advice}}

<h2 id="_verdicts">Verdicts</h2>
<div class="scroll"><table class="figures">
<thead><tr><th>Claim</th><th>Verdict</th><th>Worst seen</th><th>Proved</th><th>Limit</th><th>In</th></tr></thead>
{{#experiments}}
<tbody><tr class="group"><th colspan="6"><a href="#{{chapter}}">{{title}}</a> <small>{{subject}}</small></th></tr>
{{#claims}}
<tr><td><a href="#{{anchor}}">{{name}}</a></td>
<td><span class="badge {{tone}}">{{verdict}}</span> <small>{{remark}}</small></td>
<td>{{worst}}</td><td>{{telling}}</td><td>{{limit}}</td><td>{{measure}}</td></tr>
{{/claims}}
</tbody>
{{/experiments}}
</table></div>

<h2 id="_experiments">Experiments</h2>
{{#experiments}}
<section>
<h3 id="{{chapter}}">{{title}}</h3>
<p class="aside">{{subject}}, seed {{seed}}</p>
{{#description}}<p>{{description}}</p>{{/description}}
<div class="columns">{{#plots}}
<figure>{{svg}}<figcaption><a href="{{path}}.svg">SVG</a> <a href="{{path}}.csv">CSV</a></figcaption></figure>
{{/plots}}</div>
{{#claims}}
<details class="card"{{#surprising}} open{{/surprising}}>
<summary><b>{{name}}</b> <span class="badge {{tone}}">{{verdict}}</span> <small>{{remark}}</small>
<span class="aside">{{claimed}}; worst seen {{worst}}</span></summary>
<div class="claim" id="{{anchor}}">
{{#note}}<p>{{note}}</p>{{/note}}
{{#error}}<p>The error is {{error}}.</p>{{/error}}
{{#outputs}}<p>Only these outputs count: {{outputs}}.</p>{{/outputs}}
{{#bracket}}
<figure>{{svg}}<figcaption><a href="{{path}}.svg">SVG</a> <a href="{{path}}.csv">CSV</a></figcaption></figure>
{{/bracket}}
{{#any_rows}}
<details><summary>All {{case_count}}</summary><div class="scroll"><table class="figures">
<thead><tr><th>Case</th><th>Verdict</th><th>Worst seen</th><th>Proved</th><th>Limit</th><th>Typical</th></tr></thead>
{{#rows}}
<tr><td>{{case}}</td><td><span class="badge {{tone}}">{{verdict}}</span> <small>{{remark}}</small></td><td>{{worst}}</td><td>{{bound}}</td><td>{{limit}}</td><td>{{typical}}</td></tr>
{{/rows}}
</table></div></details>
{{/any_rows}}
{{#details}}
<details class="case"{{#first}} open{{/first}}>
<summary>{{case}}{{^case}}Evidence{{/case}} <span class="badge {{tone}}">{{verdict}}</span></summary>
{{#complaint}}<p class="alarm">{{complaint}}</p>{{/complaint}}
<div class="columns"><div><p>{{grounds}}</p>
{{#proof}}<p class="aside">On the proof: {{proof}}</p>{{/proof}}
<p class="aside">{{counts}}</p></div>
{{#histogram}}
<figure>{{svg}}<figcaption><a href="{{path}}.svg">SVG</a> <a href="{{path}}.csv">CSV</a></figcaption></figure>
{{/histogram}}
</div>
{{#witness}}
<h4>Witness</h4>
<p>{{where}}{{#replay}} To replay it:{{/replay}}</p>{{replay}}
{{#inputs}}<details><summary>Its inputs</summary>{{inputs}}</details>{{/inputs}}
{{/witness}}
{{#audit}}
<h4>Is the tolerance too large?</h4>
<p>{{slack}}</p>
<ul>{{#faults}}<li>{{fault}}: {{#missed}}<b>{{fate}}</b>{{/missed}}{{^missed}}{{fate}}{{/missed}}</li>{{/faults}}</ul>
{{/audit}}
<h4>Tolerance to paste</h4>
{{#tolerance}}
<p><b>{{formula}}.</b> {{reason}}</p>
<dl>{{#snippets}}<dt>{{language}}</dt><dd>{{snippet}}</dd>{{/snippets}}</dl>
{{/tolerance}}
{{^tolerance}}<p>None: no finite error bounds these inputs on this base.</p>{{/tolerance}}
</details>
{{/details}}
</div></details>
{{/claims}}
{{#findings}}
<details class="card"><summary><b>{{name}}</b> <span class="aside">seen in {{count}}</span></summary>
<p>{{note}}</p><p>Counts the samples on which {{condition}}.</p>
{{#example}}<p>The first{{#case}}, with {{case}}{{/case}}:</p>{{example}}{{/example}}
</details>
{{/findings}}
{{#source}}
<details><summary>The experiment, and how to repeat it</summary>
<p>In this folder, run {{repeat}}.{{#overrides}} It was run with {{overrides}}.{{/overrides}}
{{#hashes}}Its input files have these SHA-256 hashes: {{hashes}}.{{/hashes}}</p>{{source}}</details>
{{/source}}
</section>
{{/experiments}}

<h2 id="_method">Method</h2>
<p>An error is |computed − exact| / (eps × base), where the exact value is the kernel's meaning in
real arithmetic at the same inputs. The typical error is a sweep's median. A witness is the worst
input found, confirmed in interval arithmetic. The true worst case lies between the witness and any
proved bound. Figures in square brackets enclose the true value, and bounds are rounded outward.</p>
<dl>
<dt><span class="badge proved">proved</span></dt><dd>A proof covers the whole domain, within the limit.</dd>
<dt><span class="badge held">held</span></dt><dd>No input tried exceeds the limit. This is not a proof.</dd>
<dt><span class="badge refuted">refuted</span></dt><dd>An input exceeds the limit.</dd>
<dt><span class="badge undecided">undecided</span></dt><dd>A sample is unresolved, or none counted.</dd>
<dt><span class="badge measured">measured</span></dt><dd>The claim sets no limit.</dd>
</dl>
{{#platforms}}
<h3>Build, machine and seeds</h3>
<dl>{{#facts}}<dt>{{key}}</dt><dd>{{value}}</dd>{{/facts}}</dl>
{{/platforms}}
</main>
</body>
</html>
)html";
}

} // namespace ulpgauge::report
