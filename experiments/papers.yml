# The ablations and sweeps of both papers, and of our default. docs/papers.md has the format.
# The runs are short, so that all of them fit a few hours of two cores.

biggt: &biggt
  config: configs/biggt.cfg
  steps: 450
  settings:
    training.batcher.size: 64
    network.width: 64
    corpora.train.max_negatives: 12
    # At this width bfloat16 is the slower.
    relations.model.mixed_precision: false
  folds: [0, 1]
  measure: filtered_macro_p

imse: &imse
  config: configs/imse.cfg
  steps: 500
  settings:
    paths.encoder: sentence-transformers/all-MiniLM-L6-v2
    encoder.layers: 2
    relations.model.encoder_rate: 0.5
  folds: [0, 1]
  measure: macro_f

grids:
  biggt-parts:
    <<: *biggt
    variants:
      BiGGT: {}
      No negative filter: {components.ddi_blinder.negative_filter: false}
      No clean-up: {relations.clean_text: false}
      No position embeddings: {network.position_width: 0}
      No molecules: {network.molecules: {}}
      No SMILES2Vec: {network.molecules.smiles: null}
      No graph: {network.molecules.graph: null, network.molecules.gcn: null}
      Mol2vec for Graph2Vec: {network.molecules.graph.method: mol2vec}
      No PCA: {vars.energy: null}
      Molecules joined, not gated: {network.fusion: null, network.pair_molecules: true}
      BiGRU only: {network.context.heads: 0}
      Transformer only: {network.context.cell: null}
      BiLSTM: {network.context.cell: lstm}
      BiRNN: {network.context.cell: rnn}
      LSTM: {network.context.cell: lstm, network.context.bidirectional: false}
      MLP head: {network.hidden_width: 64}

  imse-parts:
    <<: *imse
    variants:
      IMSE: {}
      No molecules: {network.molecules: {}}
      Interaction vector only: {network.molecules: {}, network.pooling.entity: null}
      Entity vector only: {network.molecules: {}, network.pooling.interaction: null}
      Encoder only:
        network.molecules: {}
        network.pooling.entity: null
        network.pooling.interaction: null
      No oscillation: {network.pooling.interaction.pooling.oscillation: 0.0}
      No resampling: {corpora.train.max_negatives: null, corpora.train.repeats.int: 1}

  default-parts:
    config: configs/biggt_imse.cfg
    steps: 300
    settings: {training.batcher.size: 32, encoder.layers: 2}
    seeds: [0, 1]
    dev_sentences: 3000
    variants:
      BiGGT-IMSE: {}
      No molecules: {network.molecules: {}}
      No TransBiGRU: {network.context: null}
      No IMSE vectors: {network.pooling.interaction: null, network.pooling.entity: null}
      No maximum or pair attention: {network.pooling.maximum: null, network.pooling.attention: null}
      No silver data: {corpora.train.shares: {train: 97, patterns: 3}}

  biggt-positives:
    <<: *biggt
    measure: positives_macro_p
    variants:
      With negatives: {}
      Positives only: {corpora.train.repeats.none: 0}

  biggt-folds:
    <<: *biggt
    folds: [0, 1, 2, 3, 4]
    variants: {BiGGT: {}}

  imse-folds:
    <<: *imse
    folds: [0, 1, 2, 3, 4]
    variants: {IMSE: {}}

  biggt-depth:
    <<: *biggt
    folds: [0]
    variants:
      3 layers: {}
      1 layer: {network.context.depth: 1}
      2 layers: {network.context.depth: 2}
      6 layers: {network.context.depth: 6}

  biggt-energy:
    <<: *biggt
    folds: [0]
    variants:
      98%: {}
      90%: {vars.energy: 0.9}
      95%: {vars.energy: 0.95}
      99%: {vars.energy: 0.99}

  biggt-sizes:
    <<: *biggt
    folds: [0]
    variants:
      Words 300, positions 25, molecules 90: {}
      Words 50: {paths.encoder: training/vectors/words-50.vec}
      Words 100: {paths.encoder: training/vectors/words-100.vec}
      Words 400: {paths.encoder: training/vectors/words-400.vec}
      Positions 10: {network.position_width: 10}
      Positions 40: {network.position_width: 40}
      Molecules 30: {network.molecule_width: 30}
      Molecules 150: {network.molecule_width: 150}
