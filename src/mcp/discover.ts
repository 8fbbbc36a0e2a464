import type { DiscoverableDecorator, DiscoveryService } from '@nestjs/core';

/** Every provider that carries the decorator, with what the decorator was given. */
export function discover<Definition, Handler>(
  discovery: DiscoveryService,
  decorator: DiscoverableDecorator<Definition>,
): { definition: Definition; handler: Handler }[] {
  return discovery.getProviders({ metadataKey: decorator.KEY }).map((provider) => ({
    definition: discovery.getMetadataByDecorator(decorator, provider) as Definition,
    handler: provider.instance as Handler,
  }));
}
