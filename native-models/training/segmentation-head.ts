import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema, ValueInfoProtoSchema } from 'onnx-buf';
import { UserError } from '../../core/errors.ts';
import { argmax, range } from '../../core/numbers.ts';
import { DataType, Graph } from '../onnx/graph.ts';
import { LOCAL_SPEAKERS, POWERSET, WINDOW_FRAMES } from '../speech/segmentation.ts';
import { defineLoss } from './gradients.ts';
import type { Parameter } from './trainer.ts';

const HEAD_OPERATORS = 'MatMul Add LeakyRelu MatMul Add LeakyRelu MatMul Add LogSoftmax';

/** pyannote's model, taken apart above its LSTM. `whole` puts it together with the parameters as they are then. */
export function splitSegmentation(file: Uint8Array): {
  trunk: Uint8Array;
  parameters: Parameter[];
  whole: () => Uint8Array;
} {
  const [model, cut] = [fromBinary(ModelProtoSchema, file), fromBinary(ModelProtoSchema, file)];
  const head = cut.graph?.node.splice(-HEAD_OPERATORS.split(' ').length) ?? [];
  if (!model.graph || !cut.graph || head.map(({ opType }) => opType).join(' ') !== HEAD_OPERATORS)
    throw new UserError("This is not pyannote's segmentation-3.0, or a model tuned from it.");
  const type = { value: { case: 'tensorType', value: { elemType: DataType.FLOAT } } } as const;
  cut.graph.output = [create(ValueInfoProtoSchema, { name: head[0].input[0], type })];
  const stored = new Map(model.graph.initializer.map((tensor) => [tensor.name, tensor]));
  const parameters = head
    .flatMap(({ input }) => input.flatMap((name) => stored.get(name) ?? []))
    .map((tensor) => {
      const values = new Float32Array(Uint8Array.from(tensor.rawData).buffer);
      tensor.rawData = new Uint8Array(values.buffer);
      return { name: tensor.name, shape: tensor.dims.map(Number), values };
    });
  return {
    trunk: toBinary(ModelProtoSchema, cut),
    parameters,
    whole: () => toBinary(ModelProtoSchema, model),
  };
}

/** The layers above the LSTM, from `features` [frames, 256], with their backward pass. */
export function headGraph(parameters: readonly Parameter[]): Uint8Array {
  const graph = new Graph();
  const inputs = parameters.map(({ name, shape }) => graph.input(name, shape));
  const logits = range(inputs.length / 2).reduce(
    (x, layer) =>
      graph.op('Gemm', [
        layer > 0 ? graph.op('LeakyRelu', [x]) : x,
        inputs[2 * layer],
        inputs[2 * layer + 1],
      ]),
    graph.input('features', ['frames', 'width']),
  );
  defineLoss(graph, logits, inputs);
  return graph.serialize();
}

const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
];

/**
 * The permutation-invariant powerset loss, as targets: each window's speakers are numbered in the way that the model
 * finds likeliest. A frame with three speakers has no class, and no weight.
 */
export function bestTargets(logProbabilities: Float32Array, talking: readonly Uint8Array[]): Float32Array {
  const targets = new Float32Array(logProbabilities.length);
  talking.forEach((masks, window) => {
    const options = ORDERS.map((order) => {
      const classes = range(2 ** LOCAL_SPEAKERS).map((mask) =>
        POWERSET.indexOf(order.reduce((all, to, from) => all | (((mask >> from) & 1) << to), 0)),
      );
      return [...masks].flatMap((mask, frame) =>
        classes[mask] < 0 ? [] : (window * WINDOW_FRAMES + frame) * POWERSET.length + classes[mask],
      );
    });
    const best = argmax(
      options.map((places) => places.reduce((total, place) => total + logProbabilities[place], 0)),
    );
    for (const place of options[best]) targets[place] = 1 / (talking.length * WINDOW_FRAMES);
  });
  return targets;
}
