# Model-written sentence patterns for constructions that are rare in the corpus.
# `convert` fills them with drug names, and both networks train on a small share of the results.
#
# {A} is one drug, {A+} one to three, <name> a phrase from `phrases`, (x|y) a choice.
# "A B mechanism" labels each pair of an A with a B; A acts on B. "denied" is a stated absence.
# Every other pair is no interaction.

phrases:
  pk: [levels, plasma levels, concentration, concentrations, plasma concentrations, serum concentration,
    exposure, systemic exposure, AUC, Cmax, clearance, renal clearance, half-life, absorption,
    bioavailability, metabolism, trough levels, elimination]
  changed: [raised, lowered, increased, decreased, reduced, doubled, halved, tripled, elevated,
    markedly increased, significantly reduced, slightly lowered, increases, reduces, raises, lowers]
  change: [alter, affect, change, modify, influence, increase, reduce, raise, lower, significantly affect]
  unchanged: [did not <change>, does not <change>, had no effect on, has no influence on, failed to <change>,
    had no significant effect on, did not appear to <change>]
  same: [unchanged, unaffected, unaltered, intact, essentially unchanged, stable]
  passive: [raised, lowered, increased, decreased, reduced, doubled, elevated]
  but: [" but", ", but", ", but it", " yet", ", although it", ", whereas it", "; however, it", ", though it"]
  while: [", whereas", ", while", ", but", "; in contrast,", "; however,", " but"]
  those: [those, that, the <pk>]
  lead: ["", "", "", "", "In healthy volunteers, ", "In this study, ", "In 12 patients, ", "At steady state, ",
    "We found that ", "Overall, "]
  dose: ["", "", "", " [[200 mg p.o.]]", " [[10 mg i.v.]]", " [[50 mg q.d.]]", " 400 mg b.i.d.", " [[5 mg/kg, s.c.]]",
    " 20 mg daily"]
  by: ["", "", " by 40%", " twofold", " by about a third", " in all subjects"]
  harm: [bleeding, myopathy, hyperkalemia, QT prolongation, serotonin syndrome, hypotension, seizures,
    nephrotoxicity, hypoglycemia, respiratory depression, arrhythmias]
  action: [sedative, hypotensive, anticoagulant, analgesic, diuretic, antiplatelet, hypoglycemic, pressor]
  outcome: [blood pressure, cholesterol, LDL cholesterol, triglycerides, pain, pain scores, HbA1c, mortality,
    heart rate, blood glucose, symptoms, relapse rates, viral load, gastric acidity, seizure frequency, fever]
  helped: [lowered, reduced, improved, decreased, controlled, lowers, reduces, increased, raised]
  more: [more, less, faster, further, more effectively, to a greater extent, no more, more rapidly, better]
  illness: [hypertension, depression, asthma, migraine, heart failure, epilepsy, diabetes, pneumonia]
  given: [given, used, taken, administered, prescribed, combined, coadministered]
  together: [with, with, together with, concomitantly with, in combination with, at the same time as]
  company: [Pfizer, Novartis, Roche, Merck, Sanofi, AstraZeneca, Abbott, Lilly, Janssen, Amgen, Takeda, Teva,
    Bayer, GlaxoSmithKline, Boehringer Ingelheim, Gilead, Sandoz, Wyeth, Baxter, Biogen, Novo Nordisk, AbbVie,
    Bristol-Myers Squibb, Mylan, Servier, The Wellcome Trust, Medicare, Siemens, Genentech, Schering]
  topic: [nutrition, dietary fibre, soy protein, whey protein, egg, breast milk, sleep, exercise, cereal, meat,
    drinking water, screening, fruit, dairy, cohort, pilot, bread, vegetable, imaging]
  study: [study, trial, survey, project, registry, programme, review, analysis]
  time: [today, tomorrow, yesterday, next spring, in March, this week, on Monday, last year, soon, tonight]

patterns:
  # One drug is spared and another is not.
  - ["<lead>{A}<dose> <unchanged> the <pk> of {B+}<but> <changed> <those> of {C+}<by>.", A B denied, A C mechanism]
  - ["<lead>{A} <unchanged> {B+} <pk><but> <changed> {C+} <pk>.", A B denied, A C mechanism]
  - ["<lead>{A}<dose> <changed> the <pk> of {B+}<by>(,|) (but not|and not) (<those> of |of |){C+}.", A B mechanism, A C denied]
  - ["<lead>{A} <changed> the <pk> of {B+}<but> <unchanged> <those> of {C+}.", A B mechanism, A C denied]
  - ["<lead>{A} <changed> {B} <pk> without (affecting|altering|changing) <those> of {C+}.", A B mechanism, A C denied]
  - ["(Although|While|Whereas) {A} <unchanged> the <pk> of {B+}, it <changed> <those> of {C+}.", A B denied, A C mechanism]
  - ["<lead>{A}, (but not|unlike) {B+}, <changed> the <pk> of {C+}.", A C mechanism, B C denied]
  - ["<lead>the <pk> of {C} was <passive> by {A+}(,|) but not by {B+}.", A C mechanism, B C denied]
  - ["<lead>the <pk> of {C} was (unaffected|not altered|unchanged) by {B+}(,|) but (was |)<passive> by {A+}.", A C mechanism, B C denied]
  - ["Neither {A} nor {B} <changed> the <pk> of {C}<while> {D} (did|<changed> it).", A C denied, B C denied, D C mechanism]
  - ["<lead>{A} <changed> the <pk> of {B}(<while>|, and) {C} <changed> <those> of {D}.", A B mechanism, C D mechanism]
  - ["<lead>{A} <unchanged> the <action> effect of {B+}<but> (enhanced|blocked|potentiated|antagonized) that of {C+}.", A B denied, A C effect]
  - ["<lead>{A}<dose> <unchanged> the <pk> of {B+}.", A B denied]
  - ["<lead>{A} (left|leaves) (the <pk> of {B+}|{B+} <pk>) <same><but> <changed> <those> of {C+}.", A B denied, A C mechanism]
  - ["<lead>{A} <changed> the <pk> of {B+}(<but> left|, leaving) <those> of {C+} <same>.", A B mechanism, A C denied]
  - ["<lead>{A} <changed> the <pk> of {B+}<while> <those> of {C+} (remained|stayed|was|were) <same>.", A B mechanism, A C denied]
  - ["(With|After|During treatment with) {A}, the <pk> of {B+} (remained|was) <same><while> that of {C+} (rose|fell|was <passive>).", A B denied, A C mechanism]
  # Plain statements, to balance those.
  - ["<lead>{A}<dose> <changed> (the <pk> of {B+}|the <pk> of {B+}|{B} <pk>|free {B} <pk>)<by>.", A B mechanism]
  - ["The <action> (effect|action|activity) of {B} (is|was|may be) (antagonized|reversed|enhanced|potentiated|blunted|opposed) by {A+}.", A B effect]
  - ["(Do not|Never) (use|take|give|administer|combine|prescribe) {A} <together> {B+}.", A B advise]
  - ["{A} (should not|must not|should never) be <given> <together> {B+}.", A B advise]
  - ["{A} (should not|must not) be <given> with (any of |the following: |any of these drugs: |){B}, {B}, {B}, {B}(, or|, and| or| and|,) {B}.", A B advise]
  - ["{A} <changed> the <pk> of {B}, {B}, {B}, {B}(, and| and|,) {B}.", A B mechanism]
  - ["{A}, {A}, {A}, {A}(, and| and| or) {A} (may|can) (increase|reduce|raise|lower) the <pk> of {B}.", A B mechanism]
  # Two names joined by punctuation.
  - ["(The|A|This|A known) {A}(-|-|/|–){B} (interaction|combination) (raises|increases|may increase|carries) the risk of <harm>.", A B effect undirected]
  - ["(The|A|This) {A}(-|-|/|–){B} interaction (caused|led to|can cause|resulted in) (severe |)<harm>.", A B effect undirected]
  - ["(The|A|A clinically important) {A}(-|-|/|–){B} interaction (is well documented|has been reported|was confirmed|is well known).", A B int]
  - ["(The|A) {A}(-|/|+| + ){B} combination (should be avoided|is contraindicated|is not recommended).", A B advise]
  - ["Patients with <illness> (received|were treated with|were assigned to) {A}(-|/|+){B}( for 12 weeks| or placebo|)."]
  # Comparisons.
  - ["<lead>{A} <helped> <outcome> <more> than (did {B}|{B} did|{B}|{B+})."]
  - ["<lead>{A} was (more|less|no more) (effective|potent|sedating|toxic) than {B+}( in <illness>| in reducing <outcome>|)."]
  - ["<lead>{A} was (superior|inferior|non-inferior|similar|equivalent) to {B} (in|for) (<illness>|lowering <outcome>)."]
  - ["(Compared with|Relative to|Unlike) {B}, {A} <helped> <outcome><by>."]
  - ["<lead>{A} <helped> <outcome> as (much|well|effectively|quickly) as {B}( did|)."]
  - ["<lead>{A} caused (more|less) <harm> than {B}( did|)."]
  - ["<lead>(<harm>|<outcome>) was (more common|less frequent|lower|higher|similar) (with|on) {A} (than with|compared with|versus) {B}."]
  - ["<lead>there was no (significant |)difference in <outcome> between (the {A} and {B} groups|{A} and {B})."]
  # No drug at all.
  - ["<company> (sponsored|financed|supported|paid for|announced|stopped|published|funds) (the|a|our) <topic> <study>(| <time>|, which (starts|closes|reports) <time>| in Europe)."]
  - ["The <topic> <study> was (funded|sponsored|run|supported) by <company>( and <company>|)."]
  - ["(The authors|Two investigators) (received fees from|are employees of|thank|consult for) <company>( and <company>|)."]
  - ["{A} was (supplied|provided|donated|manufactured) by <company>."]
