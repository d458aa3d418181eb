<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for this project in PubMed's format. These are not real citations, so they have no PMID. -->
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation>
      <Article>
        <ArticleTitle>An example of a pharmacokinetic study.</ArticleTitle>
        <Abstract>
          <AbstractText Label="RESULTS">Itraconazole increased the C<sub>max</sub> of midazolam.
            Azithromycin did not alter the AUC of midazolam.</AbstractText>
          <AbstractText Label="CONCLUSIONS">Midazolam should not be given with itraconazole.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
</PubmedArticleSet>
