namespace Shop.Messages;

public record OrderPlaced(Guid Id, List<string> Skus);
